package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// fold turns the later findings of a group into related places of the first.
func fold(findings []tracked) []tracked {
	type group struct {
		rule *lint.Rule
		name string
	}
	heads := map[group]int{}
	var folded []tracked
	for _, f := range findings {
		key := group{f.Rule, f.Group}
		if at, known := heads[key]; known && f.Group != "" {
			folded[at].Related = append(folded[at].Related, lint.Related{Place: f.Place, Message: "also named here"})
			folded[at].Severity = max(folded[at].Severity, f.Severity)
			continue
		}
		f.Related = slices.Clip(f.Related)
		heads[key], folded = len(folded), append(folded, f)
	}
	return folded
}

// locate reads each reported file once more, to turn keys into positions and fixes into edits.
// It also returns the text of each file that has a fix.
func (c *check) locate(findings []tracked) ([]lint.Diagnostic, map[string]string) {
	findings = fold(findings)
	diagnostics := make([]lint.Diagnostic, len(findings))
	type file struct {
		path string
		gone bool
	}
	var files []file
	tasks := map[file][]func(*located){}
	add := func(place lint.Place, task func(*located)) {
		key := file{place.Path, place.Gone}
		if tasks[key] == nil {
			files = append(files, key)
		}
		tasks[key] = append(tasks[key], task)
	}
	for i := range findings {
		f, d := &findings[i], &diagnostics[i]
		d.Rule, d.Severity, d.Message, d.Help, d.Related = f.Rule, f.Severity, f.Message, f.Help, make([]lint.Label, len(f.Related))
		add(f.Place, func(l *located) {
			d.Location, d.Fix, d.Fingerprint = l.location(f.Place), l.fix(&f.Finding), f.fingerprint()
			if f.Suggest != nil {
				d.Help = cmp.Or(f.Suggest(), d.Help)
			}
		})
		for j, related := range f.Related {
			add(related.Place, func(l *located) {
				d.Related[j] = lint.Label{Location: l.location(related.Place), Message: related.Message}
			})
		}
	}
	texts := map[string]string{}
	var mu sync.Mutex
	parallel.Each(len(files), func(i int) {
		from := c.Sides.New
		if files[i].gone {
			from = c.Sides.Published
		}
		text, _ := from.ReadPath(files[i].path) // the place in a file that cannot be read is its start
		l := &located{text: text, lines: source.NewLines(text), document: sync.OnceValue(func() *document.Document { return document.Parse(text) })}
		for _, task := range tasks[files[i]] {
			task(l)
		}
		if l.hasFix {
			mu.Lock()
			defer mu.Unlock()
			texts[files[i].path] = text
		}
	})
	// The findings are in path order already, and most files have one.
	for start, end := 0, 0; start < len(diagnostics); start = end {
		for end < len(diagnostics) && diagnostics[end].Path == diagnostics[start].Path {
			end++
		}
		slices.SortStableFunc(diagnostics[start:end], func(a, b lint.Diagnostic) int {
			return cmp.Or(a.Start.Line-b.Start.Line, a.Start.Column-b.Start.Column)
		})
	}
	return diagnostics, texts
}

type located struct {
	text     string
	lines    *source.Lines
	document func() *document.Document
	hasFix   bool
}

func (l *located) location(place lint.Place) lint.Location {
	var span source.Span
	if place.Span != nil {
		span = *place.Span
	} else if value := place.Value(l.document()); value != nil {
		span = value.Place()
	} else {
		span = l.document().TypeLine()
	}
	start := l.lines.Position(span.Start)
	line := l.lines.Line(start.Line)
	span.Start = min(max(span.Start, line.Start), line.End)
	span.End = min(max(span.End, span.Start), len(l.text))
	markedEnd := min(span.End, line.End)
	const beforeLength, markedLength, afterLength = 40, 120, 24
	return lint.Location{
		Path: place.Path, Start: start, End: l.lines.Position(span.End),
		Before: tail(l.text[line.Start:span.Start], beforeLength), Marked: head(l.text[span.Start:markedEnd], markedLength), After: head(l.text[markedEnd:line.End], afterLength),
	}
}

// head and tail cut a text to some code points. They copy it, so that the file's text can be freed.
func head(text string, length int) string {
	for at := range text {
		if length--; length < 0 {
			return text[:at] + "…"
		}
	}
	return strings.Clone(text)
}

func tail(text string, length int) string {
	at := len(text)
	for ; at > 0 && length > 0; length-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	if at > 0 {
		return "…" + text[at:]
	}
	return strings.Clone(text)
}

func (l *located) fix(f *lint.Finding) []lint.Replacement {
	if f.Fix == nil {
		return nil
	}
	var replacements []lint.Replacement
	for _, edit := range f.Fix(l.document()) {
		if edit.Span.End > len(l.text) {
			return nil // the file has changed since it was checked
		}
		if strings.Count(edit.Span.Of(l.text), " #") > strings.Count(edit.Text, " #") {
			return nil // it would take a comment along
		}
		replacements = append(replacements, lint.Replacement{Edit: edit, Start: l.lines.Position(edit.Span.Start), End: l.lines.Position(edit.Span.End)})
		l.hasFix = true
	}
	return replacements
}

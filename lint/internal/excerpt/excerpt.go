// Package excerpt turns the places and the edits in one file into positions, with the text to show.
package excerpt

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// File is the text of one reported file, in a Scratch. What it returns outlasts that.
type File struct {
	Text    string
	scratch *document.Scratch
	lines   *source.Lines
	parsed  *document.Document
}

// OfText returns the File for a text. That is parsed only if a key or a fix needs it.
func OfText(text string, scratch *document.Scratch) *File {
	return &File{Text: text, scratch: scratch, lines: scratch.Lines(text)}
}

// OfDocument returns the File for a text that has been parsed.
func OfDocument(doc *document.Document, scratch *document.Scratch) *File {
	f := OfText(doc.Text, scratch)
	f.parsed = doc
	return f
}

func (f *File) document() *document.Document {
	if f.parsed == nil {
		f.parsed = document.Parse(f.Text)
	}
	return f.parsed
}

// Fix returns a finding's fix, if it has one that is safe. It runs the rule's own code.
func (f *File) Fix(finding *lint.Finding) []lint.Replacement {
	if finding.Fix == nil {
		return nil
	}
	return f.replacements(finding.Fix(f.document()))
}

// Attach gives a finding its Excerpt, and makes it outlast the document.
func (f *File) Attach(finding *lint.Finding) {
	f.keepPlace(&finding.Place)
	shown := lint.Excerpt{Location: f.Location(finding.Place), Fix: f.Fix(finding)}
	finding.Excerpt = &shown
	if finding.Fix != nil {
		finding.Fix = shown.Edits
	}
	if finding.Suggest != nil {
		finding.Help = cmp.Or(finding.Suggest(), finding.Help)
		finding.Suggest = nil
	}
	f.keep(&finding.Value, &finding.FormerValue, &finding.OldValue)
	f.keep(&finding.Message, &finding.Help, &finding.Cause)
	f.keep(&finding.Topic.Path, &finding.Topic.Name)
	for i := range finding.Related {
		f.keep(&finding.Related[i].Message)
		f.keepPlace(&finding.Related[i].Place)
	}
}

func (f *File) keep(texts ...*string) {
	for _, text := range texts {
		*text = f.scratch.Keep(*text)
	}
}

func (f *File) keepPlace(place *lint.Place) {
	f.keep(&place.Path, &place.Subject, &place.Key)
	if place.Span != nil {
		place.Span = new(*place.Span)
	}
}

func (f *File) span(place lint.Place) source.Span {
	if place.Span != nil {
		return *place.Span
	}
	return place.SpanIn(f.document())
}

// Location returns a place with its position and the text around it.
func (f *File) Location(place lint.Place) lint.Location {
	span := f.span(place)
	start := f.lines.Position(span.Start)
	line := f.lines.Line(start.Line)
	span.Start = min(max(span.Start, line.Start), line.End)
	span.End = min(max(span.End, span.Start), len(f.Text))
	markedEnd := min(span.End, line.End)
	const beforeLength, markedLength, afterLength = 40, 120, 24
	return lint.Location{
		Path:   place.Path,
		Start:  start,
		End:    f.lines.Position(span.End),
		Before: tail(f.Text[line.Start:span.Start], beforeLength),
		Marked: head(f.Text[span.Start:markedEnd], markedLength),
		After:  head(f.Text[markedEnd:line.End], afterLength),
	}
}

// head and tail cut a text to some code points. They copy it, so that the file's text can be freed.
func head(text string, length int) string {
	count := 0
	for at := range text {
		if count == length {
			return text[:at] + "…"
		}
		count++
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

// replacements returns the edits of a fix with their positions; none if the fix is not safe.
func (f *File) replacements(edits []source.Edit) []lint.Replacement {
	var replacements []lint.Replacement
	for _, edit := range edits {
		if edit.Span.End > len(f.Text) {
			return nil // the file has changed since it was checked
		}
		if commentMarks(edit.Span.Of(f.Text)) > commentMarks(edit.Text) {
			return nil // it would take a comment along
		}
		start := f.lines.Position(edit.Span.Start)
		end := f.lines.Position(edit.Span.End)
		f.keep(&edit.Text)
		replacements = append(replacements, lint.Replacement{Edit: edit, Start: start, End: end})
	}
	return replacements
}

// commentMarks counts " #". It searches from the first "#", since spaces are common.
func commentMarks(text string) int {
	first := strings.IndexByte(text, '#')
	if first < 0 {
		return 0
	}
	return strings.Count(text[max(first-1, 0):], " #")
}

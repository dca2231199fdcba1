package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

const directive = "wisk-lint:"

var suppressionComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(#|<!--)\s*` + directive + `[ \t]*ignore(-next-line)?\b([^\r\n]*?)[ \t]*(?:--|\r|\n|$)`)
})

// Suppression is one rule's name in a comment. A comment that names no rule gives one without text.
type Suppression struct {
	Piece
	// Line is the one that an ignore-next-line comment is about, and 0 for a comment about the whole file.
	Line int
}

// MayHaveSuppressions is a test of a file's text that spares parsing it.
func MayHaveSuppressions(text string) bool {
	const endOfDirective = "k-lint:" // a search is quickest from a rare letter
	return strings.Contains(text, endOfDirective)
}

// Suppressions returns the names in "wisk-lint: ignore RULE -- reason" comments, and in those with ignore-next-line.
// The same words in a value or in code are not a comment.
func (d *Document) Suppressions() []Suppression {
	d.suppressionsOnce.Do(func() {
		if MayHaveSuppressions(d.Text) {
			d.suppressions = d.findSuppressions()
		}
	})
	return d.suppressions
}

func (d *Document) findSuppressions() (found []Suppression) {
	scalars := d.Front.appendScalarSpans(nil)
	slices.SortFunc(scalars, func(a, b source.Span) int { return a.End - b.End })
	lines, nextLine := source.NewLines(d.Text), 0
	for _, match := range suppressionComment().FindAllStringSubmatchIndex(d.Text, -1) {
		start, isForNextLine := match[0], match[4] >= 0
		inYAML := d.Text[start] == '#' && d.FrontSpan.Contains(start) && !covered(scalars, start)
		inHTML := d.Text[start] == '<' && start >= d.BodyStart && covered(d.Markdown().HTML, start)
		if !inYAML && !inHTML {
			continue
		}
		line := 0
		if isForNextLine {
			// Comments that stand one above the other are about the same line.
			nextLine = d.contentLineFrom(lines, max(nextLine, lines.Position(match[7]).Line+1))
			line = nextLine
		}
		for _, name := range d.namesIn(source.Span{Start: match[6], End: match[7]}, start) {
			found = append(found, Suppression{name, line})
		}
	}
	return found
}

// contentLineFrom returns the first line, from one on, that is neither blank nor only a suppression comment.
// A formatter puts a blank line after a comment.
func (d *Document) contentLineFrom(lines *source.Lines, number int) int {
	for ; number < lines.Count(); number++ {
		line := strings.Trim(lines.Line(number).Of(d.Text), " \t>")
		at := suppressionComment().FindStringIndex(line)
		if line != "" && (at == nil || at[0] > 0) {
			break
		}
	}
	return number
}

// namesIn splits the list of rules in a comment that starts at an offset.
func (d *Document) namesIn(list source.Span, commentStart int) []Piece {
	var names []Piece
	at := list.Start
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }
	for _, name := range strings.FieldsFunc(list.Of(d.Text), isSeparator) {
		at += strings.Index(d.Text[at:], name)
		names = append(names, Piece{name, source.Span{Start: at, End: at + len(name)}})
		at += len(name)
	}
	if names == nil {
		return []Piece{{Span: source.Span{Start: commentStart, End: list.End}}}
	}
	return names
}

func (v *Value) appendScalarSpans(spans []source.Span) []source.Span {
	if v.Is(Text) {
		return append(spans, v.Span)
	}
	for i := 0; v != nil && i < len(v.Items); i++ {
		spans = v.Items[i].appendScalarSpans(spans)
	}
	return spans
}

// Prose returns the body with LF line ends, and without suppression comments and surrounding white space.
// It is frozen: the digests in users' allowances depend on it.
func (d *Document) Prose() string {
	body := strings.ReplaceAll(d.Body(), "\r\n", "\n")
	if strings.Contains(body, directive) {
		body = wholeComment().ReplaceAllString(body, "")
	}
	return strings.TrimSpace(body)
}

var wholeComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*<!--\s*` + directive + `[ \t]*ignore\b[^\n]*?\s*-->`)
})

// bodyComments returns the suppression comments of the body, whole. The same words in code are not a comment.
func (d *Document) bodyComments() (comments []source.Span) {
	if !strings.Contains(d.Body(), directive) {
		return nil
	}
	for _, match := range wholeComment().FindAllStringIndex(d.Body(), -1) {
		span := source.Span{Start: d.BodyStart + match[0], End: d.BodyStart + match[1]}
		span.Start += strings.IndexByte(span.Of(d.Text), '<')
		if !d.Markdown().InCode(span.Start) {
			comments = append(comments, span)
		}
	}
	return comments
}

func (d *Document) withoutComments() string {
	var removals []source.Edit
	for _, span := range d.bodyComments() {
		removals = append(removals, source.Edit{Span: span})
	}
	return source.Apply(d.Text, removals)[d.BodyStart:]
}

var directiveWithRules = sync.OnceValue(func() *regexp.Regexp {
	const rule = `[a-z]+/(\*|[a-z]+(-[a-z]+){0,2})`
	return regexp.MustCompile(`^<!--\s*` + directive + `[ \t]*ignore(-next-line)?([ \t,]+` + rule + `)*\s*(--)?`)
})

// CommentProse returns what each suppression comment of the body says beside the names of rules, if anything.
func (d *Document) CommentProse() (prose []string) {
	for _, span := range d.bodyComments() {
		comment := strings.TrimSuffix(span.Of(d.Text), "-->")
		if words := singleSpaced(directiveWithRules().ReplaceAllString(comment, "")); words != "" {
			prose = append(prose, words)
		}
	}
	return prose
}

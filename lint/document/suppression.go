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
	return regexp.MustCompile(`(#|<!--)\s*` + directive + `[ \t]*ignore\b([^\r\n]*?)[ \t]*(?:--|\r|\n|$)`)
})

// Suppressions returns the rule names in "wisk-lint: ignore RULE -- reason" comments. A comment that
// names no rule gives one piece without text. The same words in a value or in code are not a comment.
func (d *Document) Suppressions() []Piece {
	if !strings.Contains(d.Text, directive) {
		return nil
	}
	d.suppressionsOnce.Do(func() { d.suppressions = d.findSuppressions() })
	return d.suppressions
}

func (d *Document) findSuppressions() (rules []Piece) {
	scalars := d.Front.appendScalarSpans(nil)
	slices.SortFunc(scalars, func(a, b source.Span) int { return a.End - b.End })
	for _, match := range suppressionComment().FindAllStringSubmatchIndex(d.Text, -1) {
		start := match[0]
		inYAML := d.Text[start] == '#' && d.FrontSpan.Contains(start) && !covered(scalars, start)
		if inHTML := d.Text[start] == '<' && start >= d.BodyStart && covered(d.Markdown().HTML, start); !inYAML && !inHTML {
			continue
		}
		at := match[4]
		names := strings.FieldsFunc(d.Text[at:match[5]], func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
		if len(names) == 0 {
			rules = append(rules, Piece{Span: source.Span{Start: start, End: match[5]}})
		}
		for _, name := range names {
			at += strings.Index(d.Text[at:], name)
			rules = append(rules, Piece{name, source.Span{Start: at, End: at + len(name)}})
			at += len(name)
		}
	}
	return rules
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
	return regexp.MustCompile(`^<!--\s*` + directive + `[ \t]*ignore([ \t,]+[a-z]+/(\*|[a-z]+(-[a-z]+){0,2}))*\s*(--)?`)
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

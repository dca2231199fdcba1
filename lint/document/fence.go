package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

const fence = "---"

// cutLine returns the line that starts at an offset, and the offset of the next one.
func cutLine(text string, start int) (line string, next int) {
	length := strings.IndexByte(text[start:], '\n')
	if length < 0 {
		return strings.TrimSuffix(text[start:], "\r"), len(text)
	}
	return strings.TrimSuffix(text[start:start+length], "\r"), start + length + 1
}

func isMarker(line, marker string) bool {
	return strings.HasPrefix(line, marker) && strings.TrimRight(line[len(marker):], " \t") == ""
}

// findFences sets FrontSpan and BodyStart. Only an unindented fence counts, so one inside a block scalar is text.
func (d *Document) findFences() *Problem {
	text := d.Text
	d.BodyStart = len(text) - len(strings.TrimPrefix(text, source.BOM))
	opening, start := cutLine(text, d.BodyStart)
	if !isMarker(opening, fence) {
		return missingFenceProblem(text, d.BodyStart)
	}
	dots := -1
	for at := start; at < len(text); {
		line, next := cutLine(text, at)
		if isMarker(line, fence) {
			d.FrontSpan, d.BodyStart = source.Span{Start: start, End: at}, next
			return nil
		}
		if dots < 0 && isMarker(line, "...") {
			dots = at
		}
		at = next
	}
	if dots >= 0 {
		return &Problem{
			Span:    source.LineAt(text, dots),
			Message: "the frontmatter is closed with `...`, which OKF does not accept",
			Help:    "close it with `---`",
		}
	}
	return &Problem{
		Span:    source.LineAt(text, 0),
		Message: "the frontmatter has no closing `---`",
		Help:    "add an unindented `---` line after the last field",
	}
}

var fieldLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(#.*\n\s*)*["']?[\w-]+["']?:\s`)
})

func missingFenceProblem(text string, start int) *Problem {
	first := source.LineAt(text, 0)
	rest := text[start:]
	if isMarker(first.Of(text), fence) {
		return &Problem{
			Span:    first,
			Message: "the lines of this file end in CR alone",
			Help:    "save it with LF or CRLF line ends",
		}
	}
	if strings.HasPrefix(rest, "```") && strings.HasPrefix(strings.TrimLeft(text[first.End:], "\r\n"), fence) {
		return &Problem{
			Span:    first,
			Message: "the document is wrapped in a code fence, so its frontmatter is not read",
			Help:    "delete this line, and the one that closes it",
		}
	}
	if strings.HasPrefix(rest, "version https://git-lfs") {
		return &Problem{
			Span:    first,
			Message: "the file is a Git LFS pointer, not a document",
			Help:    "keep Markdown out of Git LFS",
		}
	}
	content := len(text) - len(strings.TrimLeft(rest, " \t\r\n"))
	if line, next := cutLine(text, content); isMarker(line, fence) && fieldLine().MatchString(text[next:]) {
		return lateFenceProblem(text, source.Span{Start: start, End: content})
	}
	if problem := foreignFrontmatterProblem(text, start); problem != nil {
		return problem
	}
	problem := &Problem{
		Kind:    Absent,
		Span:    first,
		Message: "the file has no frontmatter",
		Help:    "start it with a `---` line, a `type: ...` line and another `---` line",
	}
	if content == len(text) {
		problem.Message = "the file is empty"
	}
	return problem
}

// lateFenceProblem is that of an opening fence with white space before it.
func lateFenceProblem(text string, space source.Span) *Problem {
	cause := "the opening `---` is indented"
	if strings.Contains(space.Of(text), "\n") {
		cause = "a blank line stands before the opening `---`"
	}
	return &Problem{
		Span:    source.Span{Start: space.End, End: space.End + len(fence)},
		Message: cause + ", so the frontmatter is not read",
		Help:    "make `---` the very first thing in the file",
		Fix:     []source.Edit{{Span: space}},
	}
}

// conflictProblem finds what an unfinished merge left. Markers in a code block are taken for an example.
func (d *Document) conflictProblem() *Problem {
	const opener = "<<<<<<< "
	if !strings.Contains(d.Text, opener) {
		return nil
	}
	start, divided := -1, false
	for at := source.LineAt(d.Text, 0).Start; at < len(d.Text); {
		line, next := cutLine(d.Text, at)
		switch {
		case strings.HasPrefix(line, opener):
			start, divided = at, false
		case start >= 0 && line == "=======":
			divided = true
		case divided && strings.HasPrefix(line, ">>>>>>> "):
			if start < d.BodyStart || !d.Markdown().InCodeBlock(start) {
				return &Problem{
					Span:    source.LineAt(d.Text, start),
					Message: "the file holds merge conflict markers",
					Help:    "keep one side, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
				}
			}
			start, divided = -1, false
		}
		at = next
	}
	return nil
}

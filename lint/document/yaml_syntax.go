package document

import (
	"errors"
	"fmt"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

func (c *converter) controlProblem() *Problem {
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' }
	at := strings.IndexFunc(c.text[c.base:], isControl)
	if at < 0 {
		return nil
	}
	at += c.base
	return &Problem{
		Span:    source.Span{Start: at, End: at + 1},
		Message: fmt.Sprintf("YAML does not allow the control character U+%04X", c.text[at]),
		Help:    fmt.Sprintf(`delete it, or write \u%04x between double quotes`, c.text[at]),
	}
}

var errorPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^yaml: (line \d+: )?`) })

// syntaxProblem names the line and the cause of an error.
func (c *converter) syntaxProblem(err error) *Problem {
	reason := errorPrefix().ReplaceAllString(err.Error(), "")
	if strings.Contains(reason, "exceeded max depth") {
		firstLine := source.LineAt(c.text, c.base)
		return &Problem{Kind: OverLimit, Span: firstLine, Message: tooDeep, Help: "flatten the value"}
	}
	opening, failing := c.linesOfError(err)
	// A first line that is not read as a key makes the next one look wrong.
	if problem := spacingProblem(c.text, c.line(1)); problem != nil {
		return problem
	}
	expectsCloser := strings.Contains(reason, "end of stream") || strings.Contains(reason, "expected ',' or")
	leftOpen := opening < failing || expectsCloser
	if problem := c.diagnose(c.line(opening), leftOpen); problem != nil {
		return problem
	}
	if errors.Is(err, errSecondDocument) || strings.Contains(reason, "<document start>") {
		if problem := c.documentEndProblem(failing); problem != nil {
			return problem
		}
	}
	return &Problem{
		Span:    c.line(failing),
		Message: "invalid YAML: " + c.shield.restore(reason, false),
		Help:    c.syntaxHelp(reason, opening),
	}
}

// linesOfError returns the line where an error starts, and the one where it is noticed. yaml.v3's own line is often
// one too low, or that of the enclosing mapping, so they are found by parsing parts of the block.
func (c *converter) linesOfError(err error) (opening, failing int) {
	shielded := source.NewLines(c.shield.text)
	errorUpTo := func(line int) error {
		_, err := decodeYAML(c.shield.text[:shielded.Line(line).End] + "\n")
		return err
	}
	failing = firstOf(shielded.Count(), func(line int) bool {
		partial := errorUpTo(line)
		return partial != nil && partial.Error() == err.Error()
	})
	// An open quote or bracket is only noticed lines later. It starts where the block stops being sound.
	const lookBack = 8
	opening = failing
	for opening > 1 && failing-opening < lookBack && errorUpTo(opening-1) != nil {
		opening--
	}
	return opening, failing
}

// documentEndProblem finds the nearest `...` or `---` on or above a line.
func (c *converter) documentEndProblem(failing int) *Problem {
	for number := failing; number > 0; number-- {
		line := c.line(number)
		written := line.Of(c.text)
		if strings.HasPrefix(written, "...") || strings.HasPrefix(written, fence) {
			return &Problem{
				Span:    line,
				Message: "`" + written[:3] + "` ends the YAML document, so the fields after it are lost",
				Help:    "delete this line",
			}
		}
	}
	return nil
}

// syntaxHelp is for an error that is none of the common slips.
func (c *converter) syntaxHelp(reason string, opening int) string {
	if strings.Contains(reason, "escape") || strings.Contains(reason, "hexdecimal") {
		return `between double quotes, write a backslash as \\`
	}
	followsEmptyLine := opening > 1 && c.line(opening-1).Of(c.text) == ""
	if followsEmptyLine && !strings.Contains(c.line(opening).Of(c.text), ":") {
		return "if the body starts before this line, the frontmatter's closing `---` is missing"
	}
	return "check the indentation and the quotes of this line"
}

// firstOf returns the number from which on a test holds, or else last. It is quickest for a low one.
func firstOf(last int, holds func(int) bool) int {
	low, high := 1, 2
	for high < last && !holds(high) {
		low, high = high+1, 2*high
	}
	return low + sort.Search(min(high, last)-low, func(i int) bool { return holds(low + i) })
}

func (c *converter) line(number int) source.Span {
	line := c.lines.Line(number)
	return source.Span{Start: c.base + line.Start, End: c.base + line.End}
}

// diagnose recognises the common slips on a line that is known to be at fault.
func (c *converter) diagnose(line source.Span, leftOpen bool) *Problem {
	written := line.Of(c.text)
	if strings.HasPrefix(written, "```") {
		return &Problem{
			Span:    line,
			Message: "a Markdown code fence stands in the YAML",
			Help:    "delete this line, and the one that closes it",
		}
	}
	indent := len(written) - len(strings.TrimLeft(written, " \t"))
	if strings.Contains(written[:indent], "\t") {
		return &Problem{
			Span:    source.Span{Start: line.Start, End: line.Start + indent},
			Message: "the line is indented with a tab, which YAML does not allow",
			Help:    "indent with spaces",
		}
	}
	if problem := spacingProblem(c.text, line); problem != nil {
		return problem
	}
	e, isEntry := c.entryAt(line)
	if !isEntry {
		return c.strayValueProblem(line)
	}
	if problem := c.slipProblem(e); problem != nil || e.value.Start == e.value.End {
		return problem
	}
	span := e.value
	value := span.Of(c.text)
	switch first := value[0]; first {
	case '"', '\'':
		return quoteProblem(value, span, leftOpen)
	case '[', '{':
		if leftOpen && countAny(value, "[{") > countAny(value, "]}") && len(value) > 1 {
			return &Problem{
				Span:    span,
				Message: fmt.Sprintf("the `%c` that opens this value is never closed", first),
				Help:    "close it, or put the value in quotes",
			}
		}
	}
	return nil
}

// quoteProblem looks at a value that starts with a quote.
func quoteProblem(value string, span source.Span, leftOpen bool) *Problem {
	end, isClosed := quotedEnd(value, 0)
	if !isClosed && leftOpen {
		return &Problem{
			Span:    span,
			Message: "the quote that opens this value is never closed",
			Help:    "close it, or escape the quotes inside the value",
		}
	}
	if skipBlank(value, end) < len(value) {
		return &Problem{
			Span:    span,
			Message: "text follows the closing quote of this value",
			Help:    `put the whole value in double quotes, and write \" for the quotes inside it`,
		}
	}
	return nil
}

// strayValueProblem recognises a line that holds the value of the key above it.
func (c *converter) strayValueProblem(line source.Span) *Problem {
	for above := line; above.Start > c.base; {
		above = source.LineAt(c.text, len(strings.TrimSuffix(c.text[:above.Start-1], "\r")))
		if written := above.Of(c.text); skipBlank(written, 0) == len(written) {
			continue
		}
		if e, isEntry := c.entryAt(above); isEntry && e.value.Start == e.value.End {
			return c.slipProblem(e)
		}
		break
	}
	return nil
}

var badSpacing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *(?:[\w-]+:(\S)|-?([^\PZ ]))`) })

// spacingProblem recognises a key that no plain space follows, and indentation that only looks like spaces.
func spacingProblem(text string, line source.Span) *Problem {
	match := badSpacing().FindStringSubmatchIndex(line.Of(text))
	if match == nil {
		return nil
	}
	span := source.Span{Start: line.Start + max(match[2], match[4]), End: line.Start + match[1]}
	if r := []rune(span.Of(text))[0]; unicode.IsSpace(r) {
		return &Problem{
			Span:    span,
			Message: fmt.Sprintf("U+%04X looks like a space, but YAML does not take it for one", r),
			Help:    "type a plain space",
		}
	}
	return &Problem{Span: span, Message: "no space follows the colon of this key", Help: "write it as `key: value`"}
}

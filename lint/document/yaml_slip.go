package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// entry is a line of YAML that starts with a key or a dash, as far as can be told without a parser.
type entry struct {
	line source.Span
	// key is "" for a list item that is no mapping. column is that of the key, or else of the dash.
	key    string
	column int
	// value is the rest of the line, and is empty if that is only a comment.
	value source.Span
}

func (c *converter) entryAt(line source.Span) (entry, bool) {
	written := strings.TrimRight(line.Of(c.text), " \t")
	rest := strings.TrimLeft(written, " ")
	e := entry{line: line, column: -1}
	for rest == "-" || strings.HasPrefix(rest, "- ") {
		e.column = len(written) - len(rest)
		rest = strings.TrimLeft(rest[1:], " ")
	}
	if e.key = leadingKey(rest); e.key != "" {
		e.column = len(written) - len(rest)
		rest = strings.TrimLeft(rest[len(e.key)+len(":"):], " ")
	}
	if rest != "" && rest[0] != '#' {
		e.value = source.Span{Start: line.Start + len(written) - len(rest), End: line.Start + len(written)}
	}
	return e, e.column >= 0
}

// leadingKey returns the key that a text starts with, as it is written; "" if there is none.
func leadingKey(text string) string {
	end := -1
	switch first, _ := utf8.DecodeRuneInString(text); {
	case first == '"' || first == '\'':
		end = 1 + strings.IndexRune(text[1:], first) + 1
	case first == '_' || unicode.IsLetter(first) || unicode.IsNumber(first):
		end = strings.Index(text, ": ")
		if end < 0 {
			end = len(text) - len(":")
		}
	}
	if end < 0 || text[end:] != ":" && !strings.HasPrefix(text[end:], ": ") {
		return ""
	}
	return text[:end]
}

// lineAfter returns the next line that is neither blank nor a comment, and its indentation; -1 if there is none.
func (c *converter) lineAfter(line source.Span) (next source.Span, indent int) {
	at := skipBlank(c.text, line.End)
	if at == len(c.text) {
		return source.Span{}, -1
	}
	next = source.LineAt(c.text, at)
	return next, at - next.Start
}

// slipProblem recognises a value that lacks quotes or indentation. Its fix also covers the later slips of the block,
// since only the first is reported and there may be any number.
func (c *converter) slipProblem(e entry) *Problem {
	c.hasAnchors = strings.Contains(c.text[c.base:], "&") && anchorMark().MatchString(c.text[c.base:])
	problem := c.slipOf(e)
	if problem == nil || problem.Fix == nil {
		return problem
	}
	for {
		var found bool
		if e, found = c.entryAfter(e); !found {
			return problem
		}
		if later := c.slipOf(e); later != nil {
			problem.Fix = append(problem.Fix, later.Fix...)
		}
	}
}

// entryAfter passes over the lines that belong to an entry's value. It finds nothing once that is in doubt.
func (c *converter) entryAfter(e entry) (entry, bool) {
	value := e.value.Of(c.text)
	if isLeftOpen(value) {
		return entry{}, false
	}
	line, indent := c.lineAfter(e.line)
	if _, isUnindented := c.unindentedValue(e); isUnindented {
		line, indent = c.lineAfter(line)
	}
	for value != "" && indent > e.column {
		line, indent = c.lineAfter(line)
	}
	return c.entryAt(line)
}

func (c *converter) slipOf(e entry) *Problem {
	if e.value.Start == e.value.End {
		return c.indentProblem(e)
	}
	problem := c.quotesProblem(e)
	if problem == nil {
		return nil
	}
	// With " #" or a continuation line, only the author knows where the value ends.
	_, indent := c.lineAfter(e.line)
	value := e.value.Of(c.text)
	if strings.Contains(value, " #") || strings.Contains(value, "\t#") || indent > e.column {
		problem.Fix = nil
	}
	return problem
}

// unindentedValue returns the line after a bare key, if that can only be meant as its value.
func (c *converter) unindentedValue(e entry) (value source.Span, found bool) {
	line, indent := c.lineAfter(e.line)
	if e.key == "" || e.value.Start < e.value.End || indent < 0 || indent > e.column {
		return source.Span{}, false
	}
	value = source.Span{Start: line.Start + indent, End: line.End}
	written := value.Of(c.text)
	if strings.IndexByte(`[{"'`, written[0]) < 0 {
		return source.Span{}, false // bare words may as well be a key that lost its colon, or the body
	}
	end := closingOf(written)
	return value, end > 0 && skipBlank(written, end) == len(written)
}

func (c *converter) indentProblem(e entry) *Problem {
	value, found := c.unindentedValue(e)
	if !found {
		return nil
	}
	problem := &Problem{
		Span:    value,
		Message: fmt.Sprintf("the value of %q stands on a line of its own, and is not indented", e.key),
		Help:    "put it on the line of its key, after the colon and a space",
	}
	gap := source.Span{Start: e.line.Start + e.column + len(e.key) + len(":"), End: value.Start}
	problem.Fix = []source.Edit{{Span: gap, Text: " "}}
	if strings.Contains(gap.Of(c.text), "#") {
		gap.Start = source.LineAt(c.text, value.Start).Start
		problem.Fix = []source.Edit{{Span: gap, Text: strings.Repeat(" ", e.column+2)}}
	}
	return problem
}

var (
	blockHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[|>][-+\d]*\s*(#.*)?$`) })
	aliasAlone  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*[\w-]+(\s+#.*)?$`) })
	anchorMark  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-:,\[{]\s*&[\w-]`) })
	// neverStarts matches the start of a value that is neither text nor anything else in YAML.
	neverStarts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^([@`%*,\\]}|>]|[&?](\\s|$)|-$)") })
)

// okfMappings are the keys under which a colon may well be meant as another key's.
var okfMappings = []string{
	"generated", "verified", "sources", "executor", "attester", "parameters", "usage_window", "metrics",
}

// quotesProblem recognises text that YAML cannot read without quotes.
func (c *converter) quotesProblem(e entry) *Problem {
	value := e.value.Of(c.text)
	if value[0] == '"' || value == "[]" || isWordByte(value[0]) && !strings.Contains(value, ":") {
		return nil
	}
	problem := &Problem{
		Span: e.value,
		Help: "put the value in quotes",
		Fix:  []source.Edit{{Span: e.value, Text: Quote(value)}},
	}
	switch first := value[0]; {
	case first == '[' || first == '{':
		return c.bracketProblem(problem)
	case blockHeader().MatchString(value), aliasAlone().MatchString(value) && c.hasAnchors:
		return nil
	case neverStarts().MatchString(value):
		problem.Message = cannotStart(first)
	case strings.IndexByte(`"'&!`, first) < 0 && (strings.Contains(value, ": ") || strings.HasSuffix(value, ":")):
		problem.Message = "a value that holds `: ` needs quotes, or YAML reads it as another key"
		isInList := strings.Contains(e.line.Of(c.text)[:e.column+1], "-")
		if isInList || slices.Contains(okfMappings, e.key) {
			problem.Fix = nil
		}
	default:
		return nil
	}
	return problem
}

func cannotStart(first byte) string {
	return fmt.Sprintf("a value without quotes cannot start with %q, so this one needs quotes", first)
}

// bracketProblem completes the problem of a value that starts with a bracket; nil if that needs no quotes.
func (c *converter) bracketProblem(problem *Problem) *Problem {
	value := problem.Span.Of(c.text)
	end := closingOf(value)
	// A stray comma or bracket after a list is a slip in a list, and quotes would make text of that.
	goesOn := end > 0 && strings.Trim(value[end:], " \t,;]}") != "" && skipBlank(value, end) < len(value)
	switch {
	case value[0] == '[' && strings.Contains(value, "](") && !strings.Contains(value, `"`):
		problem.Message = "a Markdown link needs quotes, or YAML reads its brackets as a list"
		problem.Help = "put the link in quotes"
		if !goesOn {
			problem.Fix = nil
		}
	case goesOn:
		problem.Message = fmt.Sprintf("a value that goes on after its closing `%c` needs quotes", value[end-1])
		problem.Help = "put the whole value in quotes"
	case end > 0 && value[0] == '[':
		return c.itemsProblem(source.Span{Start: problem.Span.Start + 1, End: problem.Span.Start + end - 1})
	default:
		return nil
	}
	return problem
}

// itemsProblem recognises the items that need quotes in a flat list, such as `[*.md, @team]`.
func (c *converter) itemsProblem(items source.Span) *Problem {
	if strings.ContainsAny(items.Of(c.text), `[{"'`) || strings.Contains(items.Of(c.text), ": ") {
		return nil
	}
	var edits []source.Edit
	at := items.Start
	for part := range strings.SplitSeq(items.Of(c.text), ",") {
		item := strings.TrimSpace(part)
		if neverStarts().MatchString(item) && item != "-" && (!aliasAlone().MatchString(item) || !c.hasAnchors) {
			start := at + strings.Index(part, item)
			span := source.Span{Start: start, End: start + len(item)}
			edits = append(edits, source.Edit{Span: span, Text: Quote(item)})
		}
		at += len(part) + len(",")
	}
	if edits == nil {
		return nil
	}
	first := edits[0].Span
	return &Problem{Span: first, Message: cannotStart(c.text[first.Start]), Help: "put the item in quotes", Fix: edits}
}

func isLeftOpen(value string) bool {
	return value != "" && strings.IndexByte(`[{"'`, value[0]) >= 0 && closingOf(value) == 0
}

// closingOf returns the offset after the quote or bracket that closes the one that a text starts with; 0 if none does.
func closingOf(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"', '\'':
			if at == 0 || strings.IndexByte("[{,: ", text[at-1]) >= 0 {
				end, isClosed := quotedEnd(text, at)
				if !isClosed {
					return 0
				}
				at = end - 1
			}
		}
		if depth == 0 {
			return at + 1
		}
	}
	return 0
}

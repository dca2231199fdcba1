package document

import (
	"iter"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Most questions are about a few blocks of a body, and parsing it whole costs ten times as much as all else.
// So the body is cut into stretches that mean the same without the others, and only some are parsed.
// FuzzOutline holds the answers to those of the whole.

// topLines yields the unindented lines outside fenced code and HTML, each with its offset.
// A line that opens either is one. It stops where it cannot follow them.
func topLines(body string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		fences := fenceScan{hasCR: strings.IndexByte(body, '\r') >= 0}
		var html htmlScan
		for at := 0; at < len(body); {
			line, next := cutLine(body, at)
			content := withoutIndent(line)
			isOutside := fences.open == "" && !html.isOpen
			if fences.open == "" && !html.follow(content) {
				return
			}
			if content != "" && !fences.follow(line, content) {
				return
			}
			if html.isOpen && fences.open != "" {
				return // which of the two it is takes a parser
			}
			if isOutside && content != "" && len(content) == len(line) && !yield(at, line) {
				return
			}
			at = next + fences.skippable(body[next:])
		}
	}
}

func withoutIndent(line string) string {
	for line != "" && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	return line
}

// fenceScan follows fenced code through the lines of a body.
type fenceScan struct {
	// open is the fence of the code that the scan is in, and indent is its indentation.
	open   string
	indent int
	// hasCR is about the whole body, and spares a search of each line.
	hasCR bool
}

// follow takes the next line that is not blank. It reports whether the scan is still sure.
func (s *fenceScan) follow(line, content string) bool {
	indent := len(line) - len(content)
	marks := fenceOf(content)
	isFence := marks != ""
	switch {
	case isFence && strings.Contains(line[:indent], "\t"), s.hasCR && strings.IndexByte(line, '\r') >= 0:
		return false
	case s.open != "":
		closes := strings.HasPrefix(marks, s.open) && strings.TrimSpace(content[len(marks):]) == ""
		if closes {
			s.open = ""
			return indent == s.indent && strings.TrimRight(content, " ") == marks
		}
		return indent >= s.indent
	case isFence:
		s.open, s.indent = marks, indent
		return indent < 4 && !strings.Contains(content[len(marks):], "`")
	default:
		return fenceOf(content[len(leadOf(content)):]) == "" // one in a list or a quote may end with that
	}
}

// skippable returns the length of the lines at the start of a text that are sure to be code. That is all up to the next
// fence, if no indentation can end the code before it.
func (s *fenceScan) skippable(text string) int {
	if s.open == "" || s.indent > 0 || s.hasCR {
		return 0
	}
	code, _, _ := strings.Cut(text, s.open)
	return strings.LastIndexByte(code, '\n') + 1
}

// fenceOf returns the three or more backticks or tildes that a text starts with, or "".
func fenceOf(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

// htmlScan follows what may be a block of HTML through the lines of a body.
type htmlScan struct{ isOpen, isInComment bool }

// follow takes the next line, without its indentation. It reports whether the scan is still sure.
func (s *htmlScan) follow(content string) bool {
	switch {
	case content == "":
		s.isOpen = s.isInComment
	case strings.HasPrefix(content, "<!--"):
		s.isOpen, s.isInComment = true, true
	case content[0] == '<':
		s.isOpen = true
		// These go on past a blank line, as a comment does.
		if strings.HasPrefix(content, "<!") || strings.HasPrefix(content, "<?") || isRawTextTag(tagName(content[1:])) {
			return false
		}
	}
	s.isInComment = s.isInComment && !strings.Contains(content, "-->")
	return true
}

// stretches cuts a body before each top line that ends all that is open, or before which nothing is.
func stretches(body string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		start := 0
		for at, line := range topLines(body) {
			if at == start || !startsBlock(line) && !endsBlock(lineBefore(body, at)) {
				continue
			}
			if !yield(source.Span{Start: start, End: at}) {
				return
			}
			start = at
		}
		yield(source.Span{Start: start, End: len(body)})
	}
}

// startsBlock reports whether a top line is a list item, a heading or a fence.
func startsBlock(line string) bool {
	isItem := len(line) > 2 && (line[:2] == "- " || line[:2] == "* ") && line[2] > ' '
	return isItem || isHeadingOrFence(line)
}

// endsBlock reports whether the line above a top line is blank, a heading or a fence.
func endsBlock(line string) bool { return withoutIndent(line) == "" || isHeadingOrFence(line) }

func isHeadingOrFence(line string) bool {
	if line[0] == '#' {
		_, level := cutHeading(line)
		return level > 0
	}
	return fenceOf(line) != ""
}

// lineBefore returns the line above the one that starts at an offset.
func lineBefore(body string, at int) string {
	above := strings.TrimSuffix(body[:at-len("\n")], "\r")
	return above[strings.LastIndexByte(above, '\n')+1:]
}

package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Most stretches have so little markup that their heading or their links can be read without the parser.

// withoutCode cuts off the block of code that a stretch plainly ends with: one in fences, or one that is indented
// below a heading.
func withoutCode(text string, stretch source.Span) source.Span {
	first, next := cutLine(text, stretch.Start)
	rest := text[min(next, stretch.End):stretch.End]
	if marks := fenceOf(first); marks != "" {
		isOpener := !strings.Contains(first[len(marks):], "`")
		_, afterCloser, _ := strings.Cut(rest, marks)
		if isOpener && isBlank(afterCloser) {
			stretch.End = stretch.Start
		}
		return stretch
	}
	if _, level := cutHeading(first); level > 0 && isIndentedCode(rest) {
		stretch.End -= len(rest)
	}
	return stretch
}

const codeIndent = "    "

func isIndentedCode(text string) bool {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, codeIndent) && line[0] != '\t' && !isBlank(line) {
			return false
		}
	}
	return true
}

var blanks = newByteSet(" \t\r\n")

func isBlank(text string) bool { return blanks.trim(text) == "" }

// marksOfHeadings holds the bytes that may make a heading's text other than it is written.
var marksOfHeadings = newByteSet("#*_`[]<&\\$\t\v\f\r\n\x00")

// plainHeading reads a stretch that is one heading without any markup, as most headings are.
func plainHeading(text string, stretch source.Span) (heading Heading, isPlain bool) {
	line := strings.TrimRight(stretch.Of(text), "\r\n")
	title, level := cutHeading(line)
	if level == 0 || strings.TrimSpace(title) != title {
		return Heading{}, false
	}
	if marksOfHeadings.index(title) >= 0 {
		return Heading{}, false
	}
	span := source.Span{Start: stretch.Start + level + len(" "), End: stretch.Start + len(line)}
	if title == "" {
		span = source.Span{Start: stretch.Start, End: stretch.Start + len("#")}
	}
	return Heading{Piece{strings.Clone(title), span}, level}, true
}

// plainLinks reads a stretch of prose or a table in which each "[" outside code starts a link of the form
// [text](destination).
func plainLinks(text string, stretch source.Span) (links []Piece, arePlain bool) {
	rest := stretch.Of(text)
	if mayHaveCodeBlock(rest) || mayHaveExtraCells(rest) {
		return nil, false
	}
	for rest = withoutPlainProse(rest); rest != ""; rest = withoutPlainProse(rest) {
		destination, afterLink := cutPlainLink(rest)
		if destination == "" {
			return nil, false
		}
		rest = afterLink
		end := stretch.End - len(rest) - len(")")
		span := source.Span{Start: end - len(destination), End: end}
		links = append(links, Piece{unescape([]byte(destination)), span})
	}
	return links, true
}

// mayHaveCodeBlock looks for indented code and for a fence of tildes. Backticks and tabs are left to withoutPlainProse.
func mayHaveCodeBlock(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(leadOf(line), codeIndent) {
			return true
		}
	}
	return strings.Contains(text, "~~~")
}

// mayHaveExtraCells looks for a row that may be longer than its table is wide, since the rest of it is not shown.
func mayHaveExtraCells(text string) bool {
	if !strings.Contains(text, "|") {
		return false
	}
	firstRow, _ := cutLine(text, 0)
	bars := strings.Count(firstRow, "|")
	for row := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		isFramed := strings.HasPrefix(row, "|") && strings.HasSuffix(strings.TrimRight(row, " \r\n"), "|")
		if !isFramed || strings.Count(row, "|") != bars {
			return true
		}
	}
	return false
}

var (
	// marksOfProse holds the bytes that may start a link, code, HTML, mathematics or an escape.
	marksOfProse = newByteSet("[`<$\\\t\x00")
	// endsPlainCode holds a backtick, and what may end a block or a cell before one.
	endsPlainCode = newByteSet("`|\r\n")
)

// withoutPlainProse drops the start of a text up to its first mark. It passes over `code` that ends on its line.
func withoutPlainProse(text string) string {
	for {
		at := marksOfProse.index(text)
		if at < 0 {
			return ""
		}
		code, isCode := strings.CutPrefix(text[at:], "`")
		if !isCode {
			return text[at:]
		}
		length := endsPlainCode.index(code)
		if length <= 0 || code[length] != '`' || strings.HasPrefix(code[length:], "``") {
			return text[at:]
		}
		text = code[length+len("`"):]
	}
}

// longestLinkText bounds the search for the other bracket.
const longestLinkText = 500

// LinkText returns a copy of the text of an inline link, as it is written; "" for the destination of any other link.
func (d *Document) LinkText(destination source.Span) string {
	before, isInline := strings.CutSuffix(d.Text[max(destination.Start-longestLinkText, 0):destination.Start], "](")
	opener := strings.LastIndexByte(before, '[')
	if !isInline || opener < 0 {
		return ""
	}
	return strings.Clone(before[opener+len("["):])
}

// cutPlainLink cuts off the link that a text starts with. The destination is "" for anything but the plain form.
func cutPlainLink(text string) (destination, rest string) {
	rest, hasOpener := strings.CutPrefix(text, "[")
	textLength := endsBrackets.index(rest)
	if !hasOpener || textLength < 0 || textLength > longestLinkText {
		return "", ""
	}
	linkText := rest[:textLength]
	if withoutPlainProse(linkText) != "" || strings.Contains(linkText, "|") {
		return "", ""
	}
	rest, isInline := strings.CutPrefix(rest[textLength:], "](")
	length := endsDestination.index(rest)
	if !isInline || length < 0 || rest[length] != ')' {
		return "", ""
	}
	return rest[:length], rest[length+len(")"):]
}

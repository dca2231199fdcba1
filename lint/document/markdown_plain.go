package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Most stretches have so little markup that their heading or their links can be read without the parser.

// marksOfHeadings holds the bytes that may make a heading's text other than it is written.
var marksOfHeadings = newByteSet("#*_`[]<&\\$\t\v\f\r\n\x00")

// plainHeading reads a stretch that is one heading without any markup, as most headings are.
func plainHeading(text string, stretch source.Span) (heading Heading, isPlain bool) {
	line := strings.TrimRight(stretch.Of(text), "\r\n")
	title, level := cutHeading(line)
	if level == 0 || title == "" || strings.TrimSpace(title) != title {
		return Heading{}, false
	}
	if marksOfHeadings.index(title) >= 0 {
		return Heading{}, false
	}
	span := source.Span{Start: stretch.Start + level + len(" "), End: stretch.Start + len(line)}
	return Heading{Piece{strings.Clone(title), span}, level}, true
}

// marksAroundLinks holds the bytes that may start code, HTML, mathematics, an escape or a cell of a table.
var marksAroundLinks = newByteSet("`<$\\|\t\x00")

// plainLinks reads a stretch of prose in which each "[" starts a link of the form [text](destination).
func plainLinks(text string, stretch source.Span) (links []Piece, arePlain bool) {
	rest := stretch.Of(text)
	const codeIndent, tildeFence = "    ", "~~~"
	if marksAroundLinks.index(rest) >= 0 || strings.Contains(rest, codeIndent) || strings.Contains(rest, tildeFence) {
		return nil, false
	}
	for {
		_, afterOpener, hasOpener := strings.Cut(rest, "[")
		if !hasOpener {
			return links, true
		}
		destination, afterLink := cutPlainLink(afterOpener)
		if destination == "" {
			return nil, false
		}
		rest = afterLink
		end := stretch.End - len(rest) - len(")")
		links = append(links, Piece{unescape([]byte(destination)), source.Span{Start: end - len(destination), End: end}})
	}
}

// cutPlainLink takes what follows a "[". The destination is "" for any other form of link.
func cutPlainLink(afterOpener string) (destination, rest string) {
	const longestText = 500
	textLength := endsBrackets.index(afterOpener)
	if textLength < 0 || textLength > longestText {
		return "", ""
	}
	rest, isInline := strings.CutPrefix(afterOpener[textLength:], "](")
	length := endsDestination.index(rest)
	if !isInline || length < 0 || rest[length] != ')' {
		return "", ""
	}
	return rest[:length], rest[length+len(")"):]
}

package forge

import (
	"strings"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var arrows = []string{"->", "→", "—>", "»"}

// withoutArrows puts spaces in the place of each arrow: as many as width says for its length in bytes.
func withoutArrows(text string, width func(length int) int) string {
	for _, arrow := range arrows {
		text = strings.ReplaceAll(text, arrow, strings.Repeat(" ", width(len(arrow))))
	}
	return text
}

// split cuts an expression into words. If a quote is never closed, all quotes are ordinary characters.
func split(expression string) []document.Piece {
	words, balanced := scanWords(expression, `'"`, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) })
	if !balanced {
		words, _ = scanWords(expression, "", unicode.IsSpace)
	}
	return words
}

func scanWords(expression, quotes string, isSpace func(rune) bool) (words []document.Piece, balanced bool) {
	text := withoutArrows(expression, func(length int) int { return length })
	for rest := strings.TrimLeftFunc(text, isSpace); rest != ""; rest = strings.TrimLeftFunc(rest, isSpace) {
		var length, margin int
		start := len(text) - len(rest)
		if strings.IndexByte(quotes, rest[0]) >= 0 {
			inside := strings.IndexByte(rest[1:], rest[0])
			if inside < 0 {
				return nil, false
			}
			length, margin = inside+2, 1
		} else if length = strings.IndexFunc(rest, isSpace); length < 0 {
			length = len(rest)
		}
		if word := withoutArrows(expression[start+margin:start+length-margin], func(int) int { return 1 }); word != "" {
			words = append(words, document.Piece{Text: word, Span: source.Span{Start: start, End: start + length}})
		}
		rest = rest[length:]
	}
	return words, true
}

package document

import (
	"iter"
	"strings"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// PathWords yields each stretch of the body, in code or not, whose characters can be those of a path.
// It does not parse the Markdown.
func (d *Document) PathWords() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for at := d.BodyStart; at < len(d.Text); {
			gap := strings.IndexFunc(d.Text[at:], IsPathCharacter)
			if gap < 0 {
				return
			}
			start := at + gap
			at = len(d.Text) - len(strings.TrimLeftFunc(d.Text[start:], IsPathCharacter))
			word := strings.TrimRight(d.Text[start:at], ".") // the end of a sentence
			if word != "" && !yield(Piece{word, source.Span{Start: start, End: start + len(word)}}) {
				return
			}
		}
	}
}

// IsPathCharacter reports whether a character can stand in a path that needs no quotes.
func IsPathCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(`/\._-+@~$`, r)
}

// CodeSpanAt returns the inline code that holds an offset of the body.
func (m *Markdown) CodeSpanAt(offset int) (Piece, bool) {
	for _, code := range m.CodeSpans {
		if code.Span.Start <= offset && offset < code.Span.End {
			return code, true
		}
	}
	return Piece{}, false
}

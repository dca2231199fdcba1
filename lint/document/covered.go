package document

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// InCodeBlock reports whether an offset lies in a code block.
func (m *Markdown) InCodeBlock(offset int) bool { return covered(m.CodeBlocks, offset) }

// InCode reports whether an offset lies in a code block or a code span.
func (m *Markdown) InCode(offset int) bool {
	spanOf := func(code Piece) source.Span { return code.Span }
	return m.InCodeBlock(offset) || coveredFunc(m.CodeSpans, offset, spanOf)
}

// covered reports whether one of the sorted spans holds the offset.
func covered(spans []source.Span, offset int) bool {
	return coveredFunc(spans, offset, func(span source.Span) source.Span { return span })
}

// coveredFunc is covered for items that each have a span.
func coveredFunc[T any](items []T, offset int, spanOf func(T) source.Span) bool {
	at, _ := slices.BinarySearchFunc(items, offset+1, func(item T, end int) int { return spanOf(item).End - end })
	return at < len(items) && spanOf(items[at]).Contains(offset)
}

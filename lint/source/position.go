package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark. Offsets count it; columns do not.
const BOM = "\ufeff"

// Span is a half-open range of byte offsets in a file.
type Span struct{ Start, End int }

// Of returns the text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Contains reports whether an offset lies in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// Position is a line and a column in code points, both from 1.
type Position struct{ Line, Column int }

// LineAt returns the line that holds an offset, without its line end or a BOM.
func LineAt(text string, offset int) Span {
	line := Span{offset, offset}
	for line.Start > 0 && !isLineEnd(text[line.Start-1]) {
		line.Start--
	}
	if line.Start == 0 && strings.HasPrefix(text, BOM) {
		line.Start = len(BOM)
		line.End = max(line.End, line.Start)
	}
	for line.End < len(text) && !isLineEnd(text[line.End]) {
		line.End++
	}
	return line
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// Lines converts between offsets and positions. LF, CRLF and CR each end a line. It remembers its last
// answer, so that a run of places on one long line costs one pass; it is not safe for concurrent use.
type Lines struct {
	text             string
	starts           []int
	hasCR, isIndexed bool
	lastOffset       int
	last             Position
}

// NewLines returns the lines of a text. They are indexed only as far as they are asked for.
func NewLines(text string) *Lines {
	lines := new(Lines)
	lines.Reset(text)
	return lines
}

// Reset starts anew with another text, in the same memory.
func (l *Lines) Reset(text string) {
	start := len(text) - len(strings.TrimPrefix(text, BOM))
	*l = Lines{text: text, starts: append(l.starts[:0], start), hasCR: strings.Contains(text, "\r")}
}

// indexNext adds the start of the next line, and reports whether there is one.
func (l *Lines) indexNext() bool {
	start := l.starts[len(l.starts)-1]
	length := -1
	switch {
	case l.isIndexed:
	case l.hasCR:
		length = strings.IndexAny(l.text[start:], "\r\n")
	default:
		length = strings.IndexByte(l.text[start:], '\n')
	}
	if length < 0 {
		l.isIndexed = true
		return false
	}
	if strings.HasPrefix(l.text[start+length:], "\r\n") {
		length++
	}
	l.starts = append(l.starts, start+length+1)
	return true
}

// indexPast indexes the lines up to the one that follows a line or an offset, whichever comes later.
func (l *Lines) indexPast(number, offset int) {
	for len(l.starts) <= number || l.starts[len(l.starts)-1] <= offset {
		if !l.indexNext() {
			return
		}
	}
}

// Count returns the number of lines, the empty one after a final line end included.
func (l *Lines) Count() int {
	l.indexPast(0, len(l.text))
	return len(l.starts)
}

// Line returns a line without its line end. A number out of range gives the nearest line.
func (l *Lines) Line(number int) Span {
	l.indexPast(max(number, 1), 0)
	number = min(max(number, 1), len(l.starts))
	line := Span{l.starts[number-1], len(l.text)}
	if number < len(l.starts) {
		line.End = line.Start + len(strings.TrimRight(l.text[line.Start:l.starts[number]], "\r\n"))
	}
	return line
}

// Position returns the position of an offset.
func (l *Lines) Position(offset int) Position {
	offset = min(max(offset, l.starts[0]), len(l.text))
	l.indexPast(0, offset)
	line, exact := slices.BinarySearch(l.starts, offset)
	if exact {
		line++
	}
	if l.last.Line != line {
		l.last, l.lastOffset = Position{line, 1}, l.starts[line-1]
	}
	if offset >= l.lastOffset {
		l.last.Column += utf8.RuneCountInString(l.text[l.lastOffset:offset])
	} else {
		l.last.Column -= utf8.RuneCountInString(l.text[offset:l.lastOffset])
	}
	l.lastOffset = offset
	return l.last
}

// Offset returns the offset of a position, or the end of its line if the column is past it.
func (l *Lines) Offset(position Position) int {
	line := l.Line(position.Line)
	if l.last.Line != position.Line || l.last.Column > position.Column {
		l.last, l.lastOffset = Position{position.Line, 1}, line.Start
	}
	for l.last.Column < position.Column && l.lastOffset < line.End {
		_, size := utf8.DecodeRuneInString(l.text[l.lastOffset:])
		l.lastOffset += size
		l.last.Column++
	}
	return l.lastOffset
}

// Edit replaces the bytes of a span.
type Edit struct {
	Span Span
	Text string
	// Stacks marks an insertion that stays right when others like it are made at the same place.
	Stacks bool
}

// Apply returns the text after edits that do not overlap.
func Apply(text string, edits []Edit) string {
	var result strings.Builder
	done := 0
	byStart := func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byStart) {
		result.WriteString(text[done:edit.Span.Start])
		result.WriteString(edit.Text)
		done = edit.Span.End
	}
	result.WriteString(text[done:])
	return result.String()
}

// LineEnd returns the line end that a text uses.
func LineEnd(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

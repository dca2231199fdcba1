package document

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Scratch is memory in which one file after another is read and parsed. Fresh memory for each would cost as much as
// the parsing does.
//
// A document, its values and its texts hold only until its Scratch is returned. Use Keep for a text that has to last.
type Scratch struct {
	Buffer   source.Buffer
	document Document
	values   slab[Value]
	// decoded holds the texts that are not written as they are meant, such as scalars with escapes.
	decoded  slab[byte]
	decoding []byte
	lines    source.Lines
}

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// Borrow returns a Scratch for one document. If it is never returned, that document holds for good.
func Borrow() *Scratch { return scratches.Get().(*Scratch) }

// Return ends the life of the document.
func (s *Scratch) Return() {
	s.values.reset()
	s.decoded.reset()
	scratches.Put(s)
}

// Lines returns the lines of the document's text.
func (s *Scratch) Lines(text string) *source.Lines {
	s.lines.Reset(text)
	return &s.lines
}

// Keep returns a text that outlasts the document. It copies only one that would not.
func (s *Scratch) Keep(text string) string {
	if liesIn(text, s.Buffer.Memory()) || liesIn(text, s.decoded.items) {
		return strings.Clone(text)
	}
	return text
}

func liesIn(text string, memory []byte) bool {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	return offset < uintptr(len(memory))
}

// finishDecoding returns a copy of what was decoded, and keeps that memory for the next text.
func (s *Scratch) finishDecoding(data []byte) string {
	s.decoding = data
	copied := append(s.decoded.take(len(data)), data...)
	return unsafe.String(unsafe.SliceData(copied), len(copied))
}

// withRoom returns items to which one more can be appended in place.
func (s *Scratch) withRoom(items []Value) []Value {
	const fewest = 4
	if len(items) < cap(items) {
		return items
	}
	return append(s.values.take(max(2*len(items), fewest)), items...)
}

// slab hands out parts of one array. If that is used up it starts a larger one, and never touches the old one again.
type slab[T any] struct{ items []T }

// take returns an empty slice with room for some items.
func (s *slab[T]) take(count int) []T {
	if cap(s.items)-len(s.items) < count {
		s.items = make([]T, 0, max(count, 2*cap(s.items)))
	}
	used := len(s.items)
	s.items = s.items[:used+count]
	return s.items[used : used : used+count]
}

func (s *slab[T]) reset() { s.items = s.items[:0] }

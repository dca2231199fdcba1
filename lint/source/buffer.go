package source

import (
	"errors"
	"io"
	"slices"
	"unsafe"
)

// Buffer is memory that one file after another is read into, since fresh memory costs more than the reading itself.
// Each read overwrites the text of the one before. With a nil Buffer, each text gets memory of its own.
type Buffer struct{ data []byte }

// Memory returns the bytes that the next read may overwrite.
func (b *Buffer) Memory() []byte { return b.data }

func (b *Buffer) room(size int) []byte {
	if b == nil {
		return make([]byte, size)
	}
	if size > len(b.data) {
		b.data = make([]byte, max(size, 2*len(b.data)))
	}
	return b.data[:size]
}

// readAll reads a file that is expected to have a size, and may have grown or shrunk since.
func (b *Buffer) readAll(file io.Reader, size, limit int64) (string, error) {
	if size > limit {
		return "", ErrTooLarge
	}
	data := b.room(int(size) + 1)
	count, err := io.ReadAtLeast(file, data, max(int(size), 1))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	data = data[:count]
	if err == nil && int64(count) > size {
		var rest []byte
		rest, err = io.ReadAll(io.LimitReader(file, limit))
		data = append(data, rest...)
	}
	if int64(len(data)) > limit {
		return "", ErrTooLarge
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), err
}

// WithRoom returns a list with room for more items. Left to itself, append would copy a long one five times over.
func WithRoom[T any](list []T, more int) []T {
	if cap(list)-len(list) >= more {
		return list
	}
	return slices.Grow(list, len(list)+more)
}

package source

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// items gathers what a folder on disk holds. It can be used for one folder after another.
type items struct {
	list []item
	// names holds all their names, one after another.
	names []byte
}

type item struct {
	// high and low are the start of the name as numbers, which settle most comparisons.
	high, low  uint64
	start, end uint32
	mode       fs.FileMode
}

var itemPool = sync.Pool{New: func() any { return new(items) }}

func (s *items) reset() { s.list, s.names = s.list[:0], s.names[:0] }

func (s *items) add(name []byte, mode fs.FileMode) {
	if string(name) == ".git" {
		return
	}
	var head [16]byte
	copy(head[:], name)
	start := len(s.names)
	s.names = append(WithRoom(s.names, len(name)), name...)
	s.list = append(WithRoom(s.list, 1), item{
		high:  binary.BigEndian.Uint64(head[:8]),
		low:   binary.BigEndian.Uint64(head[8:]),
		start: uint32(start),
		end:   uint32(len(s.names)),
		mode:  mode,
	})
}

func (s *items) nameOf(i item) []byte { return s.names[i.start:i.end] }

func (s *items) compare(a, b item) int {
	switch {
	case a.high != b.high:
		return cmp.Compare(a.high, b.high)
	case a.low != b.low:
		return cmp.Compare(a.low, b.low)
	default:
		return bytes.Compare(s.nameOf(a), s.nameOf(b))
	}
}

// entriesIn returns the items as the sorted entries of a folder.
func (s *items) entriesIn(dir string) []Entry {
	slices.SortFunc(s.list, s.compare)
	// All the paths share one string, since a folder of runs has many thousands.
	var paths strings.Builder
	paths.Grow(len(s.list)*(len(dir)+len("/")) + len(s.names))
	entries := make([]Entry, len(s.list))
	for i, item := range s.list {
		start := paths.Len()
		if dir != "" {
			paths.WriteString(dir)
			paths.WriteByte('/')
		}
		paths.Write(s.nameOf(item))
		isSymlink := item.mode&fs.ModeSymlink != 0
		entries[i] = Entry{Path: paths.String()[start:], Kind: kindOf(item.mode), IsSymlink: isSymlink}
	}
	return entries
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Dir
	case mode.IsRegular():
		return File
	default:
		return Opaque
	}
}

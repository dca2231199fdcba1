package cache

import (
	"encoding/binary"
	"iter"
	"unsafe"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Entry is the facts of one file in which the checks for single files found nothing.
type Entry struct {
	Path, Hash string
	// Stamp is that of a file on disk with this hash, if one was seen.
	Stamp source.Stamp
	Facts bundle.Facts
}

// Entries are those of one bundle, in record order. Any one can be read without the others, so all cores can share
// the work: the file has a row of numbers for each entry, then all the paths and hashes, then all the facts.
type Entries struct {
	rows, data []byte
}

// row holds an entry's stamp, and where its texts are in Entries.data.
type row [9]int64

const rowSize = len(row{}) * 8

// Len returns the number of entries.
func (e Entries) Len() int { return len(e.rows) / rowSize }

// At returns one entry.
func (e Entries) At(index int) Entry {
	var r row
	for i := range r {
		r[i] = int64(binary.LittleEndian.Uint64(e.rows[index*rowSize+i*8:]))
	}
	data := unsafe.String(unsafe.SliceData(e.data), len(e.data)) // it is never written again
	return Entry{
		Stamp: source.Stamp{Size: r[0], Inode: r[1], Modified: r[2], Changed: r[3]},
		Path:  data[r[4]:r[5]],
		Hash:  data[r[5]:r[6]],
		Facts: bundle.Facts(data[r[7]:r[8]]),
	}
}

// LoadFacts returns the entries of a bundle; none if they were made in another context.
func (c Cache) LoadFacts(context *bundle.Context) Entries {
	d := c.read("facts of "+context.Root, context.Key())
	size := min(d.count()*rowSize, len(d.rest))
	return Entries{rows: d.rest[:size], data: d.rest[size:]}
}

// SaveFacts replaces the entries of a bundle.
func (c Cache) SaveFacts(context *bundle.Context, entries iter.Seq[Entry]) {
	var count, nameAt, factsAt int64
	for entry := range entries {
		count++
		factsAt += int64(len(entry.Path) + len(entry.Hash))
	}
	c.write("facts of "+context.Root, context.Key(), func(e *encoder) {
		e.number(count)
		for entry := range entries {
			pathEnd := nameAt + int64(len(entry.Path))
			hashEnd := pathEnd + int64(len(entry.Hash))
			factsEnd := factsAt + int64(len(entry.Facts))
			stamp := entry.Stamp
			e.row(row{
				stamp.Size, stamp.Inode, stamp.Modified, stamp.Changed,
				nameAt, pathEnd, hashEnd, factsAt, factsEnd,
			})
			nameAt, factsAt = hashEnd, factsEnd
		}
		for entry := range entries {
			e.WriteString(entry.Path)
			e.WriteString(entry.Hash)
		}
		for entry := range entries {
			e.WriteString(string(entry.Facts))
		}
	})
}

func (e *encoder) row(r row) {
	for _, number := range r {
		_, _ = e.Write(binary.LittleEndian.AppendUint64(e.AvailableBuffer(), uint64(number))) // Flush reports a failure
	}
}

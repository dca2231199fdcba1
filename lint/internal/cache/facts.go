package cache

import (
	"iter"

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

// LoadFacts returns the entries of a bundle in record order; none if they were made in another context.
func (c Cache) LoadFacts(context *bundle.Context) []Entry {
	d := c.read("facts of "+context.Root, context.Key())
	entries := make([]Entry, d.count())
	for i := range entries {
		entries[i] = Entry{
			Path:  d.text(),
			Hash:  d.text(),
			Stamp: source.Stamp{Size: d.number(), Inode: d.number(), Modified: d.number(), Changed: d.number()},
			Facts: bundle.Facts(d.text()),
		}
	}
	return entries
}

// SaveFacts replaces the entries of a bundle.
func (c Cache) SaveFacts(context *bundle.Context, entries iter.Seq[Entry]) {
	count := 0
	for range entries {
		count++
	}
	c.write("facts of "+context.Root, context.Key(), func(e *encoder) {
		e.number(int64(count))
		for entry := range entries {
			e.text(entry.Path)
			e.text(entry.Hash)
			e.number(entry.Stamp.Size)
			e.number(entry.Stamp.Inode)
			e.number(entry.Stamp.Modified)
			e.number(entry.Stamp.Changed)
			e.text(string(entry.Facts))
		}
	})
}

package source

import (
	"maps"
	"slices"
	"strings"
)

// Empty returns a snapshot without files: the old side of a first commit.
func Empty() *Snapshot { return New(nothing{}, "") }

type nothing struct{}

func (nothing) List(Entry) ([]Entry, error)                 { return nil, nil }
func (nothing) Read(Entry, int64, *Buffer) (Content, error) { return Content{}, ErrNotFound }
func (nothing) Stamp(Entry) Stamp                           { return Stamp{} }

// InMemory returns a snapshot of some texts, by path.
func InMemory(texts map[string]string) *Snapshot { return Empty().Overlay(texts) }

// Overlay returns the snapshot with new text for some files, which are added if it lacks them.
// What is opaque stays so: text for a file that git ignores does not bring it into a check.
func (s *Snapshot) Overlay(texts map[string]string) *Snapshot {
	if len(texts) == 0 {
		return s
	}
	o := overlay{base: s, texts: maps.Clone(texts), touched: map[string][]Entry{}}
	seen := map[string]bool{"": true}
	for path := range texts {
		for entry := (Entry{Path: path, Kind: File}); !seen[entry.Path]; {
			seen[entry.Path] = true
			dir := Parent(entry.Path)
			o.touched[dir] = append(o.touched[dir], entry)
			entry = Entry{Path: dir, Kind: Dir}
		}
	}
	for _, entries := range o.touched {
		SortEntries(entries)
	}
	return New(o, "")
}

type overlay struct {
	base  *Snapshot
	texts map[string]string
	// touched holds, for each folder, the entries that have or lead to new text. They have no hash.
	touched map[string][]Entry
}

func (o overlay) List(dir Entry) ([]Entry, error) {
	if fault := o.base.ListError(dir.Path); fault != nil {
		return nil, fault
	}
	entries := o.base.List(dir.Path)
	if o.touched[dir.Path] == nil {
		return entries, o.base.Err()
	}
	merged := slices.Grow([]Entry(nil), len(entries)+1)
	byPath := func(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
	for stored, touched := range Pair(entries, o.touched[dir.Path], byPath) {
		if touched.Path == "" || stored.Kind == Opaque {
			merged = append(merged, stored)
		} else {
			merged = append(merged, touched)
		}
	}
	return merged, o.base.Err()
}

func (o overlay) Read(file Entry, limit int64, into *Buffer) (Content, error) {
	text, isReplaced := o.texts[file.Path]
	if !isReplaced {
		return o.base.read(file, limit, into)
	}
	if int64(len(text)) > limit {
		return Content{}, ErrTooLarge
	}
	return Content{Text: text}, nil
}

func (o overlay) Stamp(file Entry) Stamp {
	if _, isReplaced := o.texts[file.Path]; isReplaced {
		return Stamp{}
	}
	return o.base.Stamp(file)
}

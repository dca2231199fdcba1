package source

import "slices"

// Empty returns a snapshot without files: the old side of a first commit.
func Empty() *Snapshot { return New(nothing{}, "") }

type nothing struct{}

func (nothing) List(Entry) ([]Entry, error)       { return nil, nil }
func (nothing) Read(Entry, int64) (string, error) { return "", ErrNotFound }

// Overlay returns the snapshot with new text for some of its files.
func (s *Snapshot) Overlay(texts map[string]string) *Snapshot {
	touched := map[string]bool{}
	for name := range texts {
		for ; name != ""; name = Parent(name) {
			touched[name] = true
		}
	}
	return New(overlay{s, texts, touched}, "")
}

type overlay struct {
	base    *Snapshot
	texts   map[string]string
	touched map[string]bool
}

func (o overlay) List(dir Entry) ([]Entry, error) {
	entries := o.base.List(dir.Path)
	if dir.Path == "" || o.touched[dir.Path] {
		entries = slices.Clone(entries)
		for i := range entries {
			if o.touched[entries[i].Path] {
				entries[i].Hash = ""
			}
		}
	}
	if fault := o.base.ListError(dir.Path); fault != nil {
		return nil, fault
	}
	return entries, o.base.Err()
}

func (o overlay) Read(file Entry, limit int64) (string, error) {
	if text, replaced := o.texts[file.Path]; replaced {
		return text, nil
	}
	return o.base.ReadUpTo(file, limit)
}

package source

import (
	"errors"
	"sort"
	"strings"
	"sync"
)

// listing is one folder of a tree. It is asked of the store when it is first needed.
type listing struct {
	dir  *Entry
	once sync.Once

	entries []Entry
	fault   *UnreadableError
	// subfolders has one for each of the entries that is a Dir.
	subfolders []listing
}

// noListing is that of whatever is no folder.
var noListing listing

// list returns the listing of a folder.
func (t *tree) list(dir string) *listing {
	if l := t.innermost(dir); l.dir.Path == dir {
		return l
	}
	return &noListing
}

// innermost returns the listing of the last folder on the way to a path, or of the path itself.
// It goes down from the root, and lists each folder on the way.
func (t *tree) innermost(path string) *listing {
	l := t.filled(&t.top)
	for start := 0; start < len(path); {
		name, _, _ := strings.Cut(path[start:], "/")
		subfolders := l.subfolders
		at := sort.Search(len(subfolders), func(i int) bool { return subfolders[i].dir.Path[start:] >= name })
		if at == len(subfolders) || subfolders[at].dir.Path[start:] != name {
			break
		}
		l = t.filled(&subfolders[at])
		start += len(name) + len("/")
	}
	return l
}

func (t *tree) filled(l *listing) *listing {
	l.once.Do(func() { t.fill(l) })
	return l
}

func (t *tree) fill(l *listing) {
	entries, err := t.store.List(*l.dir)
	fault, isOwnFault := errors.AsType[*UnreadableError](err)
	if err != nil && (!isOwnFault || l.dir.Path == "") {
		t.fail(err)
	}
	l.entries, l.fault = entries, fault
	count := 0
	for i := range entries {
		if entries[i].Kind == Dir {
			count++
		}
	}
	l.subfolders = make([]listing, 0, count)
	for i := 0; len(l.subfolders) < count; i++ {
		if entries[i].Kind == Dir {
			l.subfolders = append(l.subfolders, listing{dir: &entries[i]})
		}
	}
}

func (t *tree) find(name string) (Entry, bool) {
	if name == "" {
		return t.root, true
	}
	return t.list(Parent(name)).find(name)
}

func (l *listing) find(name string) (Entry, bool) {
	entries := l.entries
	at := sort.Search(len(entries), func(i int) bool { return entries[i].Path >= name })
	if at == len(entries) || entries[at].Path != name {
		return Entry{}, false
	}
	return entries[at], true
}

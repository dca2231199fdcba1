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

// list returns the listing of a folder. It goes down from the root, and lists each folder on the way.
func (t *tree) list(dir string) *listing {
	l := t.filled(&t.top)
	for start := 0; start < len(dir); {
		name, _, _ := strings.Cut(dir[start:], "/")
		subfolders := l.subfolders
		at := sort.Search(len(subfolders), func(i int) bool { return subfolders[i].dir.Path[start:] >= name })
		if at == len(subfolders) || subfolders[at].dir.Path[start:] != name {
			return &noListing
		}
		l = t.filled(&subfolders[at])
		start += len(name) + len("/")
	}
	if l.dir.Path != dir {
		return &noListing // the path ends in a slash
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
	entries := t.list(Parent(name)).entries
	at := sort.Search(len(entries), func(i int) bool { return entries[i].Path >= name })
	if at == len(entries) || entries[at].Path != name {
		return Entry{}, false
	}
	return entries[at], true
}

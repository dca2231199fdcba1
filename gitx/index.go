package gitx

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// index is the staging area as a source.Store.
type index struct {
	treeStore
	*indexFile
	unmerged []string
	// hasUnwatched is true if isUnwatched is for some entry.
	hasUnwatched bool
}

func (r *Repository) readIndex() (*index, error) {
	file, err := r.readIndexFile(r.indexFile)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = &indexFile{trees: cachedTrees("", 0)}, nil
	}
	if err == nil && strings.Trim(string(file.shared), "\x00") != "" {
		var shared *indexFile
		if shared, err = r.readIndexFile(filepath.Join(r.GitDir, "sharedindex."+file.shared.String())); err == nil {
			err = file.join(shared)
		}
	}
	if err == nil && !file.isSorted() {
		err = errIndexDamaged
	}
	if err != nil {
		const help = "`git status` says more, and `git read-tree HEAD` makes a new one"
		return nil, fmt.Errorf("cannot read git's index: %w; %s", err, help)
	}
	x := &index{treeStore: treeStore{Repository: r}, indexFile: file}
	for i := range file.entries {
		entry := &file.entries[i]
		x.hasUnwatched = x.hasUnwatched || isUnwatched(entry)
		if entry.stage != 0 {
			x.unmerged = append(x.unmerged, entry.Path)
		}
	}
	x.unmerged = slices.Compact(x.unmerged)
	return x, nil
}

// prefetchIndex reads the index on another core, while this one looks up commits and lists folders.
func (r *Repository) prefetchIndex() {
	read := r.index
	go func() { _, _ = read() }() // whoever needs the index gets its error
}

func (r *Repository) readIndexFile(path string) (*indexFile, error) {
	data, err := r.ReadFile(path)
	if err != nil {
		return nil, err
	}
	hasher := r.NewHash()
	end := max(len(data)-hasher.Size(), 0)
	intact := make(chan bool, 1)
	go func() {
		stated := string(data[end:])
		if skipped := strings.Trim(stated, "\x00") == ""; skipped {
			intact <- true
			return
		}
		hasher.Write(data[:end])
		intact <- string(hasher.Sum(nil)) == stated
	}()
	text := unsafe.String(unsafe.SliceData(data), len(data)) // data is never written again
	file, err := parseIndex(text, len(data)-end)
	if !<-intact {
		return nil, errIndexDamaged
	}
	return file, err
}

// Staged returns the files that the next commit will have.
func (r *Repository) Staged() (*source.Snapshot, error) {
	x, err := r.index()
	if err != nil {
		return nil, err
	}
	// A folder that is unchanged in the index need not be inflated from its tree object.
	for path, hash := range x.trees() {
		if below := x.below(path); len(below) > 0 && below[0].Path != path+"/" {
			list := sync.OnceValues(func() ([]source.Entry, error) { return x.children(path, isStaged), nil })
			r.listings.LoadOrStore(source.Entry{Path: path, Hash: hash, Kind: source.Dir}, list)
		}
	}
	return source.New(x, x.trees()[""]), nil
}

func isStaged(entry *indexEntry) bool { return !entry.intentToAdd }

// List implements source.Store.
func (x *index) List(dir source.Entry) ([]source.Entry, error) {
	if dir.Hash != "" {
		return x.treeStore.List(dir)
	}
	entries := x.children(dir.Path, isStaged)
	x.checkout.Expect(dir.Path, len(entries))
	return entries, nil
}

func withPrefix(entries []indexEntry, prefix string) []indexEntry {
	entries = entries[sort.Search(len(entries), func(i int) bool { return entries[i].Path >= prefix }):]
	return entries[:sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].Path, prefix) })]
}

// within returns the entries that lie in a folder.
func within(entries []indexEntry, dir string) []indexEntry {
	var memory source.PathMemory
	return withPrefix(entries, memory.Child(dir, ""))
}

func (x *index) below(dir string) []indexEntry { return within(x.entries, dir) }

// children lists a folder from the entries that pass a test.
func (x *index) children(dir string, include func(*indexEntry) bool) []source.Entry {
	nameStart := len(source.Child(dir, ""))
	var children []source.Entry
	for rest := x.below(dir); len(rest) > 0; {
		child, group := rest[0].Entry, rest[:1]
		if slash := strings.IndexByte(child.Path[nameStart:], '/'); slash >= 0 {
			path := child.Path[:nameStart+slash]
			group = withPrefix(rest, path+"/")
			if child.Path != path+"/" {
				child.Hash = x.trees()[path]
			}
			child.Path, child.Kind, child.IsSymlink = path, source.Dir, false
		} else if len(children) == cap(children) {
			children = slices.Grow(children, min(len(rest), 256*len(children)))
		}
		included := false
		for i := 0; i < len(group) && !included; i++ {
			included = include(&group[i])
		}
		if included && len(child.Path) > nameStart {
			children = append(children, child)
		}
		rest = rest[len(group):]
	}
	source.SortEntries(children)
	return slices.CompactFunc(children, func(a, b source.Entry) bool { return a.Path == b.Path })
}

// tracks reports whether the index has a file, or anything in a folder.
func (x *index) tracks(entry source.Entry) bool {
	if entry.Kind == source.Dir {
		return len(x.below(entry.Path)) > 0
	}
	matches := withPrefix(x.entries, entry.Path)
	return len(matches) > 0 && matches[0].Path == entry.Path
}

// finder looks up the entries of one folder, which have to come in order. Most are simply the index's next one.
type finder []indexEntry

// find is index.tracks, with the index's entry for a file or a submodule.
// The index decides what is a submodule: .gitmodules may still name a folder that has become an ordinary one.
func (f *finder) find(entry source.Entry) (staged *indexEntry, isTracked bool) {
	rest := *f
	if len(rest) > 0 && rest[0].Path < entry.Path {
		rest = rest[sort.Search(len(rest), func(i int) bool { return rest[i].Path >= entry.Path }):]
	}
	*f = rest
	isNext := len(rest) > 0 && rest[0].Path == entry.Path
	switch {
	case entry.Kind == source.Dir && len(within(rest, entry.Path)) > 0:
		return nil, true
	case !isNext || entry.Kind == source.Dir && !rest[0].isSubmodule:
		return nil, false
	}
	*f = rest[1:]
	return &rest[0], true
}

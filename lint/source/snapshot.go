// Package source describes the files under check, wherever they are kept, and places in their text.
package source

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 16 << 20

// ErrTooLarge is returned for a file over MaxFileSize.
var ErrTooLarge = errors.New("the file is larger than 16 MiB")

// UnreadableError is a fault of one file or folder. Any other error of a Store stops the check.
type UnreadableError struct {
	Cause error
	// Untracked is set for a folder of which git has nothing, such as a container's volume.
	Untracked bool
}

func (e *UnreadableError) Error() string { return e.Cause.Error() }
func (e *UnreadableError) Unwrap() error { return e.Cause }

// Kind tells files from the other things that a folder holds.
type Kind uint8

// The kinds of Entry.
const (
	File Kind = iota
	Dir
	// Opaque is a symlink or a submodule: it exists, and is never entered or read.
	Opaque
)

// Entry is one item of a folder.
type Entry struct {
	// Path is slash-separated and relative to the snapshot's root, whose own path is "".
	Path string
	// Hash is the raw git object id, or "" where that is not known without reading.
	Hash string
	Kind Kind
}

// Store is what a Snapshot reads from. It must be safe for concurrent use.
type Store interface {
	// List returns a folder's entries, sorted by path.
	List(dir Entry) ([]Entry, error)
	// Read returns ErrTooLarge for a file of more than limit bytes.
	Read(file Entry, limit int64) (string, error)
}

// Snapshot is one state of a tree of files, listed on demand.
//
// Its methods return no error for a broken store. They answer as if the file were absent and keep
// the first error for Err, which every user must consult before it trusts a result.
type Snapshot struct {
	store Store
	root  Entry

	listings parallel.Memo[string, listing]
	mu       sync.Mutex
	err      error
}

// New returns the snapshot of a store. rootHash is the id of its root tree, if it has one.
func New(store Store, rootHash string) *Snapshot {
	return &Snapshot{store: store, root: Entry{Kind: Dir, Hash: rootHash}}
}

// Err returns the first failure of the store.
func (s *Snapshot) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Snapshot) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

// List returns the entries of a folder, sorted by path; none if it is not a folder.
func (s *Snapshot) List(dir string) []Entry { return s.list(dir).entries }

// ListError says why a folder could not be listed; nil if it could.
func (s *Snapshot) ListError(dir string) *UnreadableError { return s.list(dir).fault }

type listing struct {
	entries []Entry
	fault   *UnreadableError
}

func (s *Snapshot) list(dir string) listing {
	return s.listings.Get(dir, func() listing {
		entry, found := s.Find(dir)
		if !found || entry.Kind != Dir {
			return listing{}
		}
		entries, err := s.store.List(entry)
		fault, isOwnFault := errors.AsType[*UnreadableError](err)
		if err != nil && (!isOwnFault || dir == "") {
			s.fail(err)
		}
		return listing{entries, fault}
	})
}

// Find returns the entry at a path. Letter case counts on every file system.
func (s *Snapshot) Find(name string) (Entry, bool) {
	if name == "" {
		return s.root, true
	}
	entries := s.List(Parent(name))
	at, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Path, name) })
	if !found {
		return Entry{}, false
	}
	return entries[at], true
}

// Is reports whether the path exists and is of that kind.
func (s *Snapshot) Is(name string, kind Kind) bool {
	entry, found := s.Find(name)
	return found && entry.Kind == kind
}

// Exists reports whether the path names something, or leads into a symlink or a submodule.
func (s *Snapshot) Exists(name string) bool {
	for at := name; ; at = Parent(at) {
		if entry, found := s.Find(at); found {
			return at == name || entry.Kind == Opaque
		}
	}
}

// Walk visits everything below a folder in the order of ComparePaths. It enters a folder if visit returns true.
func (s *Snapshot) Walk(dir string, visit func(Entry) bool) {
	for _, entry := range s.List(dir) {
		if visit(entry) && entry.Kind == Dir {
			s.Walk(entry.Path, visit)
		}
	}
}

// Read returns a file's text.
func (s *Snapshot) Read(file Entry) (string, error) { return s.ReadUpTo(file, MaxFileSize) }

// ReadUpTo is Read with another limit on the file's size.
func (s *Snapshot) ReadUpTo(file Entry, limit int64) (string, error) {
	text, err := s.store.Read(file, limit)
	if err != nil {
		if _, ownFault := errors.AsType[*UnreadableError](err); !ownFault && !errors.Is(err, ErrTooLarge) {
			s.fail(err)
		}
	}
	return text, err
}

// ErrNotFound is returned by ReadPath for a path that is not a file.
var ErrNotFound = errors.New("no such file")

// ReadPath returns the text of the file at a path.
func (s *Snapshot) ReadPath(name string) (string, error) {
	entry, found := s.Find(name)
	if !found || entry.Kind != File {
		return "", fmt.Errorf("%s: %w", name, ErrNotFound)
	}
	return s.Read(entry)
}

// Parent returns the folder of a path; "" at the root.
func Parent(name string) string {
	return name[:max(strings.LastIndexByte(name, '/'), 0)]
}

// Base returns the last element of a path.
func Base(name string) string {
	return name[strings.LastIndexByte(name, '/')+1:]
}

// Join joins and cleans paths, keeping "" for the root.
func Join(elements ...string) string {
	if joined := path.Join(elements...); joined != "." {
		return joined
	}
	return ""
}

// Within reports whether a path is the folder or lies below it.
func Within(name, dir string) bool {
	return dir == "" || strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// Relative returns a path without the folder that it lies in.
func Relative(name, dir string) string {
	if dir == "" {
		return name
	}
	return strings.TrimPrefix(name[len(dir):], "/")
}

// Escapes reports whether a cleaned path leaves the root.
func Escapes(name string) bool { return Within(name, "..") }

// ComparePaths orders paths element by element, which is Wisk's record order: a/x.md, a-b/x.md, a.md.
func ComparePaths(a, b string) int {
	shared := min(len(a), len(b))
	at := 0
	for at+16 <= shared && a[at:at+16] == b[at:at+16] {
		at += 16
	}
	for ; at < shared; at++ {
		switch {
		case a[at] == b[at]:
		case a[at] == '/' || b[at] != '/' && a[at] < b[at]:
			return -1
		default:
			return 1
		}
	}
	return len(a) - len(b)
}

// SortEntries puts a folder's entries in the order that a Store must return.
func SortEntries(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

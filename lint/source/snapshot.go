// Package source describes the files under check, wherever they are kept, and places in their text.
package source

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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
	// IsIgnored is true for what is Opaque because git ignores it.
	IsIgnored bool
	// IsSymlink is set for an Opaque entry whose text is the path that it leads to: see Snapshot.Resolve.
	IsSymlink bool
}

// Store is what a Snapshot reads from. It must be safe for concurrent use.
type Store interface {
	// List returns a folder's entries, sorted by path.
	List(dir Entry) ([]Entry, error)
	// Read returns ErrTooLarge for a file of more than limit bytes. It may put the text into the buffer.
	Read(file Entry, limit int64, into *Buffer) (Content, error)
	Stamp(file Entry) Stamp
}

// Content is what a file holds.
type Content struct {
	Text  string
	Stamp Stamp
}

// Stamp is what the file system says of a file on disk. While that stays the same, so does the text.
// The zero Stamp promises nothing: it is for other files, and for one so new that another write could share its times.
type Stamp struct {
	Size, Inode, Modified, Changed int64
}

// Snapshot is one state of a tree of files, listed on demand.
//
// Its methods return no error for a broken store. They answer as if the file were absent and keep
// the first error for Err, which every user must consult before it trusts a result.
type Snapshot struct {
	*tree
	// reads, if set, notes what this view of the tree is asked.
	reads *Reads
	// ignorings are by folder. Each view works them out for itself, so that its reads are complete.
	ignorings parallel.Memo[string, ignoring]
}

type tree struct {
	store Store
	root  Entry

	top    listing
	byName func() map[string][]Entry
	mu     sync.Mutex
	err    error

	metFiltered atomic.Bool
}

// New returns the snapshot of a store. rootHash is the id of its root tree, if it has one.
func New(store Store, rootHash string) *Snapshot {
	t := &tree{store: store, root: Entry{Kind: Dir, Hash: rootHash}}
	t.top.dir = &t.root
	t.byName = sync.OnceValue(t.indexByName)
	return &Snapshot{tree: t}
}

// Err returns the first failure of the store.
func (s *Snapshot) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (t *tree) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil {
		t.err = err
	}
}

// List returns the entries of a folder, sorted by path; none if it is not a folder.
func (s *Snapshot) List(dir string) []Entry {
	s.reads.note(s.tree, question{askList, dir})
	return s.list(dir).entries
}

// ListError says why a folder could not be listed; nil if it could.
func (s *Snapshot) ListError(dir string) *UnreadableError { return s.list(dir).fault }

// Find returns the entry at a path. Letter case counts on every file system.
func (s *Snapshot) Find(name string) (Entry, bool) {
	s.reads.note(s.tree, question{askKind, name})
	return s.find(name)
}

// Is reports whether the path exists and is of that kind.
func (s *Snapshot) Is(name string, kind Kind) bool {
	entry, found := s.Find(name)
	return found && entry.Kind == kind
}

// Exists reports whether the path names something, or leads into a symlink or a submodule.
func (s *Snapshot) Exists(name string) bool {
	_, found := s.nearest(name)
	return found
}

// nearest returns the entry at a path, or the opaque one that the path leads into.
func (s *Snapshot) nearest(name string) (Entry, bool) {
	if name == "" {
		return s.Find(name)
	}
	folder := s.innermost(Parent(name))
	step := nextStep(name, folder.dir.Path)
	s.reads.note(s.tree, question{askKind, step})
	entry, found := folder.find(step)
	if !found {
		// The answer rests on the folder too: a symlink in its place would have the path lead into it.
		s.reads.note(s.tree, question{askKind, folder.dir.Path})
	}
	return entry, found && (step == name || entry.Kind == Opaque)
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
	return s.readText(file, limit, nil)
}

func (s *Snapshot) readText(file Entry, limit int64, into *Buffer) (string, error) {
	content, err := s.read(file, limit, into)
	s.reads.noteText(file, content.Text, err)
	return content.Text, err
}

// ReadContent returns a file's text with its stamp. The read is not recorded.
func (s *Snapshot) ReadContent(into *Buffer, file Entry) (Content, error) {
	return s.read(file, MaxFileSize, into)
}

func (t *tree) read(file Entry, limit int64, into *Buffer) (Content, error) {
	content, err := t.store.Read(file, limit, into)
	if err == nil {
		return content, nil
	}
	_, isOwnFault := errors.AsType[*UnreadableError](err)
	if !isOwnFault && !errors.Is(err, ErrTooLarge) {
		t.fail(err)
	}
	if _, isFiltered := errors.AsType[*FilteredError](err); isFiltered {
		t.metFiltered.Store(true)
	}
	return content, err
}

// Stamp returns the stamp that reading a file would give, without reading it.
func (s *Snapshot) Stamp(file Entry) Stamp { return s.store.Stamp(file) }

// ErrNotFound is returned by ReadPath for a path that is not a file.
var ErrNotFound = errors.New("no such file")

// notFoundError is ErrNotFound with the path. It is worded only if it is shown, since most optional files are absent.
type notFoundError string

func (e notFoundError) Error() string { return string(e) + ": " + ErrNotFound.Error() }
func (notFoundError) Unwrap() error   { return ErrNotFound }

// ReadPath returns the text of the file at a path.
func (s *Snapshot) ReadPath(name string) (string, error) { return s.ReadPathInto(nil, name) }

// ReadPathInto is ReadPath for a text that is needed only until the buffer is used again.
func (s *Snapshot) ReadPathInto(into *Buffer, name string) (string, error) {
	entry, found := s.Find(name)
	if !found || entry.Kind != File {
		return "", notFoundError(name)
	}
	return s.readText(entry, MaxFileSize, into)
}

// SortEntries puts a folder's entries in the order that a Store must return.
func SortEntries(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

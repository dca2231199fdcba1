package gitx

import (
	"fmt"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Commit returns the files of a commit; none for "".
func (r *Repository) Commit(id ID) (*source.Snapshot, error) {
	if id == "" {
		return source.Empty(), nil
	}
	c, err := r.commit(id)
	if err != nil {
		return nil, err
	}
	snapshot, _ := r.snapshots.LoadOrStore(c.tree, source.New(treeStore{r}, string(c.tree)))
	return snapshot.(*source.Snapshot), nil
}

type treeStore struct{ *Repository }

// List shares the listing of a folder between all the snapshots in which it has the same hash.
func (s treeStore) List(dir source.Entry) ([]source.Entry, error) {
	listing, _ := s.listings.LoadOrStore(dir, sync.OnceValues(func() ([]source.Entry, error) { return s.readTree(dir) }))
	return listing.(func() ([]source.Entry, error))()
}

func (s treeStore) readTree(dir source.Entry) ([]source.Entry, error) {
	if dir.Hash == s.hashObject("tree", "") {
		return nil, nil // git has the empty tree without storing it
	}
	content, err := s.readAs("tree", ID(dir.Hash), noLimit)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s/: %w", dir.Path, err)
	}
	prefix := strings.TrimPrefix(dir.Path+"/", "/")
	count := strings.Count(content, "100644 ")
	entries := make([]source.Entry, 0, count)
	var paths strings.Builder
	paths.Grow(len(content) + count*len(prefix))
	for size := len(dir.Hash); content != ""; {
		mode, rest, _ := strings.Cut(content, " ")
		name, rest, _ := strings.Cut(rest, "\x00")
		if len(rest) < size || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, fmt.Errorf("the tree %s is damaged; run `git fsck`", ID(dir.Hash).Short())
		}
		start := paths.Len()
		paths.WriteString(prefix)
		paths.WriteString(name)
		entry := source.Entry{Path: paths.String()[start:], Hash: rest[:size], Kind: source.Opaque}
		if strings.HasPrefix(mode, "100") {
			entry.Kind = source.File
		} else if strings.TrimPrefix(mode, "0") == "40000" {
			entry.Kind = source.Dir
		}
		entries, content = append(entries, entry), rest[size:]
	}
	source.SortEntries(entries)
	return entries, nil
}

// Read prefers the copy in the working tree, which is several times cheaper than a blob, if it hashes to the same id.
func (s treeStore) Read(file source.Entry, limit int64) (source.Content, error) {
	onDisk, err := source.Disk{Root: s.Root}.Read(file, limit)
	if err == nil && s.Hash(onDisk.Text) == file.Hash {
		return onDisk, nil
	}
	return s.readBlob(file, limit)
}

// Stamp implements source.Store. A stored file is known by its hash.
func (treeStore) Stamp(source.Entry) source.Stamp { return source.Stamp{} }

func (r *Repository) readBlob(file source.Entry, limit int64) (source.Content, error) {
	text, err := r.readAs("blob", ID(file.Hash), limit)
	if err != nil && err != source.ErrTooLarge { //nolint:errorlint // read returns it unwrapped
		err = fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	return source.Content{Text: text}, err
}

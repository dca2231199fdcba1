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
	readOnce := sync.OnceValues(func() ([]source.Entry, error) { return s.readTree(dir) })
	listing, _ := s.listings.LoadOrStore(dir, readOnce)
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
	entries, err := s.decoder.tree(ID(dir.Hash), content)
	if err != nil {
		return nil, damaged("tree", ID(dir.Hash), err)
	}
	prefix := strings.TrimPrefix(dir.Path+"/", "/")
	for i := range entries {
		name := entries[i].Path
		if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, damaged("tree", ID(dir.Hash), fmt.Errorf("it holds the name %q", name))
		}
		entries[i].Path = prefix + name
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

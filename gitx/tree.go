package gitx

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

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
	snapshot, _ := r.snapshots.LoadOrStore(c.tree, r.newSnapshot(c))
	return snapshot.(*source.Snapshot), nil
}

func (r *Repository) newSnapshot(c *commit) *source.Snapshot {
	var files *source.Snapshot
	own := sync.OnceValue(func() *attributes { return r.attributesOf(files) })
	files = source.New(treeStore{Repository: r, ownAttributes: own}, string(c.tree))
	return files
}

type treeStore struct {
	*Repository
	// ownAttributes is set for a commit, whose .gitattributes may name a filter that the working tree's does not.
	ownAttributes func() *attributes
}

// List shares the listing of a folder between all the snapshots in which it has the same hash.
func (s treeStore) List(dir source.Entry) ([]source.Entry, error) {
	readOnce := sync.OnceValues(func() ([]source.Entry, error) { return s.readTree(dir) })
	listing, _ := s.listings.LoadOrStore(dir, readOnce)
	entries, err := listing.(func() ([]source.Entry, error))()
	s.checkout.Expect(dir.Path, len(entries))
	return entries, err
}

func (s treeStore) readTree(dir source.Entry) ([]source.Entry, error) {
	if dir.Hash == s.hashObject("tree", "") {
		return nil, nil // git has the empty tree without storing it
	}
	content, err := s.readAs("tree", ID(dir.Hash), noLimit)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s/: %w", dir.Path, err)
	}
	entries, err := decodeTree(dir, content)
	if err != nil {
		return nil, damaged("tree", ID(dir.Hash), err)
	}
	return entries, nil
}

// decodeTree takes a tree object apart without go-git, whose copies of each entry are a tenth of a hook's time.
func decodeTree(dir source.Entry, content string) ([]source.Entry, error) {
	prefix, idSize := source.Child(dir.Path, ""), len(dir.Hash)
	count, nameBytes := 0, 0
	for rest := content; rest != ""; count++ {
		end := strings.IndexByte(rest, 0)
		if end < 0 || end+1+idSize > len(rest) {
			return nil, errMalformed
		}
		nameBytes += end
		rest = rest[end+1+idSize:]
	}

	// All the paths share one string, since a folder of runs has many thousands.
	var paths strings.Builder
	paths.Grow(count*len(prefix) + nameBytes)
	entries := make([]source.Entry, count)
	for i := range entries {
		header, rest, _ := strings.Cut(content, "\x00")
		octal, name, _ := strings.Cut(header, " ")
		mode, err := filemode.New(octal)
		if err != nil {
			return nil, errMalformed
		}
		if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, fmt.Errorf("it holds the name %q", name)
		}
		start := paths.Len()
		paths.WriteString(prefix)
		paths.WriteString(name)
		entries[i] = source.Entry{Path: paths.String()[start:], Hash: rest[:idSize], Kind: kindOf(mode)}
		entries[i].IsSymlink = mode == filemode.Symlink
		content = rest[idSize:]
	}
	source.SortEntries(entries)
	return entries, nil
}

// Read prefers the copy in the working tree, which is several times cheaper than a blob, if it hashes to the same id.
func (s treeStore) Read(file source.Entry, limit int64, into *source.Buffer) (source.Content, error) {
	onDisk, err := s.checkout.Read(file, limit, into)
	content, checkedOut := onDisk, ""
	if err != nil || s.Hash(onDisk.Text) != file.Hash {
		checkedOut = onDisk.Text
		content, err = s.readBlob(file, limit)
	}
	if err != nil {
		return content, err
	}
	err = s.filterError(file, content.Text, checkedOut)
	if err == nil {
		return content, nil
	}
	// The facts of Markdown are cached by its hash, so whether that can be read must not depend on the disk.
	if checkedOut != "" && !isEncoded(checkedOut) && path.Ext(file.Path) != ".md" && s.IsCheckedOut(file) {
		return source.Content{Text: checkedOut}, nil
	}
	return source.Content{}, err
}

// Stamp implements source.Store. A stored file is known by its hash.
func (treeStore) Stamp(source.Entry) source.Stamp { return source.Stamp{} }

func (r *Repository) readBlob(file source.Entry, limit int64) (source.Content, error) {
	if objects, isNative := r.objects.(*nativeObjects); isNative && objects.isPartial() && !objects.has(ID(file.Hash)) {
		r.fetchWithOthers(objects, file)
	}
	text, err := r.readAs("blob", ID(file.Hash), limit)
	if err != nil && err != source.ErrTooLarge { //nolint:errorlint // read returns it unwrapped
		err = fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	return source.Content{Text: text}, err
}

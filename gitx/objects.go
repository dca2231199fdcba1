package gitx

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ID is a raw object id.
type ID string

func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// Short returns the abbreviated id.
func (id ID) Short() string { return id.String()[:min(12, 2*len(id))] }

// parseID reads the hex form of an id of size bytes.
func parseID(text string, size int) (ID, bool) {
	raw, err := hex.DecodeString(text)
	return ID(raw), err == nil && len(raw) == size
}

func (r *Repository) parseID(text string) (ID, bool) { return parseID(text, r.NewHash().Size()) }

// damaged is the error for a commit, tag or tree that matches its id, and cannot be decoded.
func damaged(kind string, id ID, cause error) error {
	return fmt.Errorf("the %s %s is damaged (%w); run `git fsck`", kind, id.Short(), cause)
}

// ErrMissingObject is wrapped by the error for an object that the repository does not have.
var ErrMissingObject = errors.New("missing")

type objectReader interface {
	// object returns source.ErrTooLarge for an object over limit.
	object(id ID, limit int64) (kind, content string, err error)
	close()
}

// read returns an object, checked against its id.
func (r *Repository) read(id ID, limit int64) (kind, content string, err error) {
	kind, content, err = r.objects.object(id, limit)
	if err != nil && !errors.Is(err, source.ErrTooLarge) && r.objects != objectReader(r.program) {
		// git can fetch what a partial clone lacks, and reads stores that go-git does not know of.
		if gitKind, gitContent, gitErr := r.program.object(id, limit); gitErr == nil || errors.Is(gitErr, source.ErrTooLarge) {
			kind, content, err = gitKind, gitContent, gitErr
		} else if r.isPartialClone() && errors.Is(gitErr, errNoGit) {
			return "", "", fmt.Errorf("this partial clone lacks the object %s, and fetching it %w", id.Short(), errNoGit)
		}
	}
	if err == nil && ID(r.hashObject(kind, content)) != id {
		err = errors.New("its content does not match its id")
	}
	switch {
	case err == nil || errors.Is(err, source.ErrTooLarge) || errors.Is(err, errNoGit):
		return kind, content, err
	case errors.Is(err, ErrMissingObject) && len(r.shallow()) > 0:
		return "", "", fmt.Errorf("the object %s is %w from this shallow clone; %s", id.Short(), err, deepen)
	case errors.Is(err, ErrMissingObject):
		return "", "", fmt.Errorf("the object %s is %w; run `git fetch`, then `git fsck` if that does not bring it", id.Short(), err)
	default:
		return "", "", fmt.Errorf("the object %s is damaged (%w); run `git fsck`, and restore it from another clone", id.Short(), err)
	}
}

const (
	deepen  = "run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout"
	noLimit = math.MaxInt32
)

func (r *Repository) readAs(wanted string, id ID, limit int64) (string, error) {
	kind, content, err := r.read(id, limit)
	if err == nil && kind != wanted {
		err = fmt.Errorf("the object %s is a %s, not a %s", id.Short(), kind, wanted)
	}
	return content, err
}

func (r *Repository) isPartialClone() bool {
	promised, _ := filepath.Glob(filepath.Join(r.commonDir, "objects", "pack", "*.promisor"))
	return len(promised) > 0
}

// nativeObjects reads through go-git, whose storage is not safe for concurrent use: each reader takes a set of its own.
type nativeObjects struct {
	dirs func() []string
	mu   sync.Mutex
	idle [][]*filesystem.ObjectStorage
}

func newNativeObjects(r *Repository) *nativeObjects {
	return &nativeObjects{dirs: sync.OnceValue(func() []string {
		dirs := []string{filepath.Join(r.commonDir, "objects")}
		for i := 0; i < len(dirs); i++ {
			for line := range strings.Lines(readText(filepath.Join(dirs[i], "info", "alternates"))) {
				if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
					if dir := realPath(absolute(dirs[i], line)); !slices.Contains(dirs, dir) {
						dirs = append(dirs, dir)
					}
				}
			}
		}
		return dirs
	})}
}

func (n *nativeObjects) with(use func([]*filesystem.ObjectStorage)) {
	var stores []*filesystem.ObjectStorage
	n.mu.Lock()
	if last := len(n.idle) - 1; last >= 0 {
		stores, n.idle = n.idle[last], n.idle[:last]
	}
	n.mu.Unlock()
	for _, dir := range n.dirs()[len(stores):] {
		options := filesystem.Options{KeepDescriptors: true, LargeObjectThreshold: source.MaxFileSize}
		folder := dotgit.NewWithOptions(objectFS{osfs.New(filepath.Dir(dir))}, dotgit.Options{KeepDescriptors: true})
		stores = append(stores, filesystem.NewObjectStorageWithOptions(folder, cache.NewObjectLRU(32*cache.MiByte), options))
	}
	use(stores)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.idle = append(n.idle, stores)
}

func (n *nativeObjects) object(id ID, limit int64) (kind, content string, err error) {
	defer func() {
		// go-git indexes into packs without checking that they are whole.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	n.with(func(stores []*filesystem.ObjectStorage) {
		for _, store := range stores {
			if kind, content, err = readFrom(store, id, limit); !errors.Is(err, ErrMissingObject) {
				return
			}
		}
	})
	return kind, content, err
}

func readFrom(store *filesystem.ObjectStorage, id ID, limit int64) (kind, content string, err error) {
	object, err := store.EncodedObject(plumbing.AnyObject, plumbing.Hash([]byte(id)))
	switch {
	case errors.Is(err, plumbing.ErrObjectNotFound):
		return "", "", ErrMissingObject
	case err != nil:
		return "", "", err
	case object.Size() > limit:
		return "", "", source.ErrTooLarge
	}
	reader, err := object.Reader()
	if err != nil {
		return "", "", err
	}
	defer reader.Close()
	content, err = readString(reader, object.Size())
	return object.Type().String(), content, err
}

// withPrefix returns the ids whose hex form starts with a prefix.
func (n *nativeObjects) withPrefix(prefix string) (ids []ID) {
	raw, err := hex.DecodeString(prefix[:len(prefix)&^1])
	if err != nil {
		return nil
	}
	n.with(func(stores []*filesystem.ObjectStorage) {
		for _, store := range stores {
			hashes, _ := store.HashesWithPrefix(raw) // git is asked next
			for _, found := range hashes {
				if id := idOf(found); strings.HasPrefix(id.String(), prefix) && !slices.Contains(ids, id) {
					ids = append(ids, id)
				}
			}
		}
	})
	return ids
}

func (n *nativeObjects) close() {
	for _, store := range slices.Concat(n.idle...) {
		_ = store.Close() // only read from
	}
	n.idle = nil
}

// objectFS shows go-git the loose-*.pack files of `git maintenance` as pack-*.pack, the only name that it
// looks for, and hides the alternates, which it would index again for every object.
type objectFS struct{ billy.Filesystem }

func (o objectFS) Open(name string) (billy.File, error) {
	if filepath.Base(name) == "alternates" {
		return nil, fs.ErrNotExist
	}
	file, err := o.Filesystem.Open(name)
	if rest, isPack := strings.CutPrefix(filepath.Base(name), "pack-"); isPack && errors.Is(err, fs.ErrNotExist) {
		return o.Filesystem.Open(filepath.Join(filepath.Dir(name), "loose-"+rest))
	}
	return file, err
}

func (o objectFS) ReadDir(name string) ([]fs.FileInfo, error) {
	infos, err := o.Filesystem.ReadDir(name)
	for i, info := range infos {
		if rest, isLoose := strings.CutPrefix(info.Name(), "loose-"); isLoose {
			infos[i] = renamed{info, "pack-" + rest}
		}
	}
	return infos, err
}

type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

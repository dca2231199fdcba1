package gitx

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// nativeObjects reads loose and packed objects with go-git's decoders.
type nativeObjects struct {
	// dirs are the repository's own folder of objects, and its alternates.
	dirs      func() []string
	isPartial func() bool

	mu sync.Mutex
	// packs is nil until they are first needed.
	packs []*pack
	// missesSome is set if there may be objects that only the git program finds.
	missesSome bool
}

func newNativeObjects(r *Repository) *nativeObjects {
	return &nativeObjects{
		dirs:       sync.OnceValue(func() []string { return withAlternates(filepath.Join(r.commonDir, "objects")) }),
		isPartial:  sync.OnceValue(r.isPartialClone),
		missesSome: r.env.Get("GIT_OBJECT_DIRECTORY") != "" || r.env.Get("GIT_ALTERNATE_OBJECT_DIRECTORIES") != "",
	}
}

func withAlternates(objectsDir string) []string {
	dirs := []string{objectsDir}
	for i := 0; i < len(dirs); i++ {
		for line := range strings.Lines(readText(filepath.Join(dirs[i], "info", "alternates"))) {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			if dir := realPath(absolute(dirs[i], line)); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (n *nativeObjects) openPacks() []*pack {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.packs == nil {
		n.addNewPacks()
	}
	return n.packs
}

// findPacks opens the packs that a fetch has added. The others stay open, since they may be in use.
func (n *nativeObjects) findPacks() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.addNewPacks()
}

// addNewPacks leaves out a pack that cannot be opened. The git program is asked for its objects.
func (n *nativeObjects) addNewPacks() {
	isOpen := map[string]bool{}
	for _, p := range n.packs {
		isOpen[p.indexFile.Name()] = true
	}
	n.packs = append([]*pack{}, n.packs...)
	for _, dir := range n.dirs() {
		files, _ := os.ReadDir(filepath.Join(dir, "pack")) // there may be none
		for _, file := range files {
			path := filepath.Join(dir, "pack", file.Name())
			if !strings.HasSuffix(path, ".idx") || isOpen[path] {
				continue
			}
			if p, err := openPack(path); err == nil {
				n.packs = append(n.packs, p)
			} else {
				n.missesSome = true
			}
		}
	}
}

func (n *nativeObjects) has(id ID) bool {
	name := id.String()
	isIn := func(p *pack) bool { return p.idAt(p.search(id)) == id }
	isLooseIn := func(dir string) bool { return exists(filepath.Join(dir, name[:2], name[2:])) }
	return slices.ContainsFunc(n.openPacks(), isIn) || slices.ContainsFunc(n.dirs(), isLooseIn)
}

// surelyLacks reports whether the git program would not find an object either.
func (n *nativeObjects) surelyLacks(id ID) bool {
	if n.has(id) {
		return false
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	return !n.missesSome
}

func (n *nativeObjects) object(id ID, limit int64) (kind, content string, err error) {
	defer func() {
		// go-git indexes into packs without checking that they are whole.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	name := id.String()
	for _, dir := range n.dirs() {
		kind, content, err = readLoose(filepath.Join(dir, name[:2], name[2:]), limit)
		if !errors.Is(err, fs.ErrNotExist) {
			return kind, content, err
		}
	}
	for _, p := range n.openPacks() {
		found, err := p.object(id, limit)
		if !errors.Is(err, ErrMissingObject) {
			return found.kind.String(), unsafe.String(unsafe.SliceData(found.content), len(found.content)), err
		}
	}
	return "", "", ErrMissingObject
}

func readLoose(path string, limit int64) (kind, content string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	reader, err := objfile.NewReader(bufio.NewReader(file))
	if err != nil {
		return "", "", err
	}
	defer reader.Close()
	objectType, size, err := reader.Header()
	if err != nil {
		return "", "", err
	}
	if size > limit {
		return "", "", source.ErrTooLarge
	}
	content, err = readString(reader, size)
	return objectType.String(), content, err
}

// withPrefix returns the ids whose hex form starts with a prefix of at least two digits.
func (n *nativeObjects) withPrefix(prefix string) []ID {
	lowest, err := hex.DecodeString(prefix + strings.Repeat("0", len(prefix)%2))
	if err != nil {
		return nil
	}
	var ids []ID
	for _, dir := range n.dirs() {
		files, _ := os.ReadDir(filepath.Join(dir, prefix[:2])) // there may be none
		for _, file := range files {
			name := prefix[:2] + file.Name()
			if id, err := hex.DecodeString(name); err == nil && strings.HasPrefix(name, prefix) {
				ids = append(ids, ID(id))
			}
		}
	}
	for _, p := range n.openPacks() {
		for at := p.search(ID(lowest)); strings.HasPrefix(p.idAt(at).String(), prefix); at++ {
			ids = append(ids, p.idAt(at))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (n *nativeObjects) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.packs {
		p.close()
	}
	n.packs = nil
}

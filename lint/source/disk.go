package source

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// Disk is the Store of a folder of the file system, with nothing ignored.
type Disk struct {
	Root string
	// large, if set, holds the root and the large folders that were listed. The system finds a file much sooner from its open folder.
	large *openFolders
}

// NewDisk returns a Disk for one snapshot. It may keep a few folders open until it is garbage.
func NewDisk(root string) Disk { return Disk{Root: root, large: &openFolders{}} }

type openFolders struct {
	byPath sync.Map // to *os.File
	count  atomic.Int32
}

// keep takes an open folder over, and closes it unless it is worth keeping.
func (o *openFolders) keep(path string, folder *os.File, entries int) {
	const leastEntries, mostFolders = 200, 32
	if o == nil || !opensInFolders || entries < leastEntries && path != "" || o.count.Add(1) > mostFolders {
		_ = folder.Close() // it was only read from
		return
	}
	o.byPath.Store(path, folder)
}

// place returns an open folder above a file and the path from there, or else nil and the whole path.
func (d Disk) place(path string) (*os.File, string) {
	if d.large != nil && path != "" {
		if folder, isOpen := d.large.byPath.Load(Parent(path)); isOpen {
			return folder.(*os.File), Base(path)
		}
		if root, isOpen := d.large.byPath.Load(""); isOpen {
			return root.(*os.File), path
		}
	}
	return nil, d.OSPath(path)
}

// OSPath returns the file system's name for a path.
func (d Disk) OSPath(name string) string {
	return d.Root + string(filepath.Separator) + filepath.FromSlash(name)
}

// List implements Store.
func (d Disk) List(dir Entry) ([]Entry, error) {
	items, err := d.readFolder(dir.Path)
	if dir.Path != "" && HasVanished(err) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err)
	}
	prefix := dir.Path
	if prefix != "" {
		prefix += "/"
	}
	// All the paths share one string, since a folder of runs has many thousands.
	size := 0
	for _, item := range items {
		size += len(prefix) + len(item.Name())
	}
	var paths strings.Builder
	paths.Grow(size)
	entries := make([]Entry, 0, len(items))
	for _, key := range sortedKeys(items) {
		item := items[key.index]
		start := paths.Len()
		paths.WriteString(prefix)
		paths.WriteString(item.Name())
		entry := Entry{Path: paths.String()[start:], Kind: Opaque}
		switch {
		case item.Name() == ".git":
			continue
		case item.IsDir():
			entry.Kind = Dir
		case item.Type().IsRegular():
			entry.Kind = File
		case item.Type()&fs.ModeSymlink != 0:
			entry.IsSymlink = true
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// nameKey stands for an item while a folder is sorted. The start of its name, as numbers, settles most comparisons.
type nameKey struct {
	high, low uint64
	index     int
}

func sortedKeys(items []fs.DirEntry) []nameKey {
	keys := make([]nameKey, len(items))
	for i, item := range items {
		var start [16]byte
		copy(start[:], item.Name())
		keys[i] = nameKey{binary.BigEndian.Uint64(start[:8]), binary.BigEndian.Uint64(start[8:]), i}
	}
	slices.SortFunc(keys, func(a, b nameKey) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		default:
			return strings.Compare(items[a.index].Name(), items[b.index].Name())
		}
	})
	return keys
}

func (d Disk) readFolder(path string) ([]fs.DirEntry, error) {
	folder, err := openFolder(d.place(path))
	if err != nil {
		return nil, err
	}
	items, err := folder.ReadDir(-1)
	d.large.keep(path, folder, len(items))
	return items, err
}

// Read implements Store.
func (d Disk) Read(file Entry, limit int64, into *Buffer) (Content, error) {
	if file.IsSymlink {
		return d.readSymlink(file.Path)
	}
	folder, name := d.place(file.Path)
	content, err := readFile(folder, name, limit, into)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		err = unreadable(err)
	}
	return content, err
}

// Stamp implements Store.
func (d Disk) Stamp(file Entry) Stamp { return stampFile(d.place(file.Path)) }

// unreadable drops the absolute path, which would make reports differ between machines.
func unreadable(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &UnreadableError{Cause: err}
}

// HasVanished reports whether an error is that of a file or folder which was removed after it was listed.
func HasVanished(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsFile reports whether the file system has something other than a folder at one of its own paths.
func IsFile(osPath string) bool {
	info, err := os.Stat(osPath)
	return err == nil && !info.IsDir()
}

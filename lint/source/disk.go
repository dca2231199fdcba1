package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Disk is the Store of a folder of the file system, with nothing ignored.
type Disk struct {
	Root string
	// large may be nil.
	large *openFolders
}

// NewDisk returns a Disk for one snapshot. It may keep a few folders open until it is garbage.
func NewDisk(root string) Disk { return Disk{Root: root, large: &openFolders{}} }

// OSPath returns the file system's name for a path.
func (d Disk) OSPath(name string) string {
	return d.Root + string(filepath.Separator) + filepath.FromSlash(name)
}

// List implements Store.
func (d Disk) List(dir Entry) ([]Entry, error) {
	found := itemPool.Get().(*items)
	defer itemPool.Put(found)
	found.reset()
	err := d.readFolder(dir.Path, found)
	if dir.Path != "" && HasVanished(err) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err)
	}
	return found.entriesIn(dir.Path), nil
}

// Read implements Store.
func (d Disk) Read(file Entry, limit int64, into *Buffer) (Content, error) {
	if file.IsSymlink {
		return d.readSymlink(file.Path)
	}
	content, err := d.readFile(file.Path, limit, into)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		err = unreadable(err)
	}
	return content, err
}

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

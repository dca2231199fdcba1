package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// Disk is the Store of a folder of the file system, with nothing ignored.
type Disk struct{ Root string }

// OSPath returns the file system's name for a path.
func (d Disk) OSPath(name string) string {
	return d.Root + string(filepath.Separator) + filepath.FromSlash(name)
}

// List implements Store.
func (d Disk) List(dir Entry) ([]Entry, error) {
	items, err := os.ReadDir(d.OSPath(dir.Path))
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
	entries := make([]Entry, 0, len(items))
	for _, item := range items {
		entry := Entry{Path: prefix + item.Name(), Kind: Opaque}
		switch {
		case item.Name() == ".git":
			continue
		case item.IsDir():
			entry.Kind = Dir
		case item.Type().IsRegular():
			entry.Kind = File
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Read implements Store.
func (d Disk) Read(file Entry, limit int64) (string, error) {
	handle, err := open(d.OSPath(file.Path))
	if err != nil {
		return "", unreadable(err)
	}
	defer handle.Close()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(handle, limit+1)); err != nil {
		return "", unreadable(err)
	}
	if int64(buffer.Len()) > limit {
		return "", ErrTooLarge
	}
	return buffer.String(), nil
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

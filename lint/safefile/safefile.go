// Package safefile is the one place where wisk-lint writes files.
//
// A file is replaced whole or not at all: the new text goes to a temporary file in the same folder, which then takes
// the file's name. A symlink in the checked repository is never followed, since whoever wrote a commit chose where it
// leads.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	// ErrChanged means that the file no longer holds what the caller read, and was left as it is.
	ErrChanged = errors.New("another program has changed it in the meantime")
	// ErrSymlink means that the path leads through a symlink in the repository.
	ErrSymlink = errors.New("it is behind a symlink in the repository, and is left alone")
)

// Options say how a file is written.
type Options struct {
	// Root is the folder whose symlinks are refused. If it is empty, those of any git working tree are.
	Root string
	// Expect, if set, is the text that the file has to hold until it is replaced. An absent file holds "".
	Expect *string
	// MakeFolders creates the folders that are missing.
	MakeFolders bool
	// Append adds to the file in place, since other programs add to it too.
	Append bool
	// Disposable marks a file that the next run makes again, such as a report. It is not flushed to the disk,
	// and is overwritten in place if it cannot be replaced, as when it is mounted into a container.
	Disposable bool
}

// Write gives a file new content, and keeps its mode and owner. A device or a pipe is simply written to.
func Write(path string, data []byte, options Options) error {
	return named("write", path, write(path, data, options))
}

func write(path string, data []byte, options Options) error {
	target, err := resolve(path, options.Root)
	if err != nil {
		return err
	}
	if !holdsExpected(target, options.Expect) {
		return ErrChanged
	}
	if stream := standardStream(target); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	if options.Append || isStream(target) {
		return writeInPlace(target, data, os.O_APPEND)
	}
	if options.MakeFolders {
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
	}
	err = replace(target, data, options)
	if options.Disposable && cannotBeReplaced(err) {
		return writeInPlace(target, data, os.O_TRUNC)
	}
	return err
}

// Remove deletes a regular file, and leaves anything else. It refuses the same symlinks as Write.
func Remove(path, root string) error {
	target, err := resolve(path, root)
	if err != nil || isStream(target) || standardStream(target) != nil {
		return named("remove", path, err)
	}
	return named("remove", path, os.Remove(target))
}

// named puts the caller's name for the file in an error, in place of that of a temporary file.
func named(action, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: action, Path: path, Err: err}
}

// isStream reports whether something other than a regular file in a folder is at the path.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(path))
}

// standardStream returns standard output or standard error, if that is where the path leads.
// Opening the path anew would write over what they write.
func standardStream(path string) *os.File {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return stream
		}
	}
	return nil
}

func writeInPlace(path string, data []byte, flag int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Close()
}

// Stream is Write for a disposable file that is too large to be put together in memory first. It replaces only a
// regular file, and refuses the symlinks below root.
func Stream(path, root string, write func(io.Writer) error) error {
	target, err := resolve(path, root)
	if err != nil {
		return named("write", path, err)
	}
	rename := func(temporary string) error { return os.Rename(temporary, target) }
	return named("write", path, throughTemporary(target, write, Options{Disposable: true}, rename))
}

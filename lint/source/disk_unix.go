//go:build unix

package source

import (
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const opensInFolders = true

// openFolder goes without os.Open, which would offer each folder to the poller.
func openFolder(from *os.File, path string) (*os.File, error) {
	fd, err := open(from, path, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// descriptorOf takes nil for the current folder. Keep the folder alive while its descriptor is in use.
func descriptorOf(folder *os.File) int {
	if folder == nil {
		return unix.AT_FDCWD
	}
	return int(folder.Fd())
}

// readFile goes without os.File, whose poller and finalizer cost a tenth of a whole check.
func readFile(folder *os.File, name string, limit int64, into *Buffer) (Content, error) {
	// A symlink or a FIFO may have taken the place of a listed file. Neither is followed or waited for.
	file, err := open(folder, name, unix.O_NONBLOCK|unix.O_NOFOLLOW)
	if err != nil {
		return Content{}, err
	}
	defer unix.Close(int(file))
	var status unix.Stat_t
	if err := unix.Fstat(int(file), &status); err != nil {
		return Content{}, err
	}
	stamp := stampOf(&status) // before reading, so that a write meanwhile changes it
	text, err := into.readAll(file, status.Size, limit)
	return Content{text, stamp}, err
}

func stampFile(folder *os.File, name string) Stamp {
	defer runtime.KeepAlive(folder)
	var status unix.Stat_t
	if unix.Fstatat(descriptorOf(folder), name, &status, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return Stamp{}
	}
	return stampOf(&status)
}

func stampOf(status *unix.Stat_t) Stamp {
	// The coarsest file systems count time in steps of two seconds. Within one step, two writes look the same.
	const coarsestStep = 2 * time.Second
	changed := status.Ctim.Nano()
	if time.Since(time.Unix(0, changed)) <= coarsestStep {
		return Stamp{}
	}
	return Stamp{Size: status.Size, Inode: int64(status.Ino), Modified: status.Mtim.Nano(), Changed: changed}
}

type descriptor int

func open(folder *os.File, name string, flags int) (descriptor, error) {
	defer runtime.KeepAlive(folder)
	for {
		fd, err := unix.Openat(descriptorOf(folder), name, unix.O_RDONLY|unix.O_CLOEXEC|flags, 0)
		if !errors.Is(err, unix.EINTR) {
			return descriptor(fd), err
		}
	}
}

func (d descriptor) Read(into []byte) (int, error) {
	count, err := unix.Read(int(d), into)
	switch {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case count == 0:
		return 0, io.EOF
	default:
		return max(count, 0), err
	}
}

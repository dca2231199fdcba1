//go:build unix

package source

import (
	"errors"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// readFile goes without os.File, whose poller and finalizer cost a tenth of a whole check.
func readFile(path string, limit int64) (Content, error) {
	file, err := open(path)
	if err != nil {
		return Content{}, err
	}
	defer unix.Close(int(file))
	var status unix.Stat_t
	if err := unix.Fstat(int(file), &status); err != nil {
		return Content{}, err
	}
	stamp := stampOf(&status) // before reading, so that a write meanwhile changes it
	text, err := readAll(file, status.Size, limit)
	return Content{text, stamp}, err
}

func stampFile(path string) Stamp {
	var status unix.Stat_t
	if unix.Lstat(path, &status) != nil {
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

// open does not follow a symlink, or hang on a FIFO, that has taken the place of a listed file.
func open(path string) (descriptor, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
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

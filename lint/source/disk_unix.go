//go:build unix

package source

import (
	"io"
	"syscall"
)

// descriptor stands in for os.File, whose poller and finalizer cost a tenth of a whole check.
type descriptor int

// open does not follow a symlink, or hang on a FIFO, that has taken the place of a listed file.
func open(path string) (io.ReadCloser, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
		if err != syscall.EINTR {
			return descriptor(fd), err
		}
	}
}

func (d descriptor) Read(into []byte) (int, error) {
	switch count, err := syscall.Read(int(d), into); {
	case err == syscall.EINTR:
		return 0, nil
	case count == 0:
		return 0, io.EOF
	default:
		return max(count, 0), err
	}
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

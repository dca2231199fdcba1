//go:build unix && !(linux && (amd64 || arm64))

package source

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// uninterrupted repeats a system call that a signal has interrupted.
func uninterrupted(attempt func() (int, error)) (int, error) {
	for {
		result, err := attempt()
		if !errors.Is(err, unix.EINTR) {
			return max(result, 0), err
		}
	}
}

func (d descriptor) open(name string, flags int) (descriptor, error) {
	opened, err := uninterrupted(func() (int, error) { return unix.Openat(int(d), name, flags, 0) })
	return descriptor(opened), err
}

func (d descriptor) close() { _ = unix.Close(int(d)) }

func (d descriptor) status(status *unix.Stat_t) error { return unix.Fstat(int(d), status) }

// statusOf does not follow a symlink.
func (d descriptor) statusOf(name string, status *unix.Stat_t) error {
	return unix.Fstatat(int(d), name, status, unix.AT_SYMLINK_NOFOLLOW)
}

func (d descriptor) read(into []byte) (int, error) {
	return uninterrupted(func() (int, error) { return unix.Read(int(d), into) })
}

// list reads from a copy of the descriptor, since an os.File closes its own.
func (d descriptor) list(into *items) error {
	copied, err := unix.FcntlInt(uintptr(d), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return into.readFrom(os.NewFile(uintptr(copied), "."))
}

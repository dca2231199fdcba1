//go:build amd64 || arm64

package source

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A check makes four short system calls for each file. These go past Go's scheduler, which would otherwise wake up
// every few microseconds to see whether one of them blocks. On a slow disk, one that does holds up its core and the
// garbage collector.

// call repeats a system call that a signal has interrupted.
func call(attempt func() (uintptr, uintptr, unix.Errno)) (int, error) {
	for {
		result, _, errno := attempt()
		if errno == 0 {
			return int(result), nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}

// terminated returns a name as the system takes it. One with a NUL names nothing, and not the file before that.
func terminated(memory []byte, name string) *byte {
	if strings.IndexByte(name, 0) < 0 {
		memory = append(memory, name...)
	}
	return &append(memory, 0)[0]
}

func (d descriptor) open(name string, flags int) (descriptor, error) {
	path := terminated(make([]byte, 0, 256), name)
	opened, err := call(func() (uintptr, uintptr, unix.Errno) {
		return unix.RawSyscall(unix.SYS_OPENAT, uintptr(d), uintptr(unsafe.Pointer(path)), uintptr(flags))
	})
	return descriptor(opened), err
}

func (d descriptor) close() { _, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(d), 0, 0) }

func (d descriptor) status(status *unix.Stat_t) error {
	_, err := call(func() (uintptr, uintptr, unix.Errno) {
		return unix.RawSyscall(unix.SYS_FSTAT, uintptr(d), uintptr(unsafe.Pointer(status)), 0)
	})
	return err
}

// statusOf does not follow a symlink.
func (d descriptor) statusOf(name string, status *unix.Stat_t) error {
	path := terminated(make([]byte, 0, 256), name)
	_, err := call(func() (uintptr, uintptr, unix.Errno) {
		return unix.RawSyscall6(unix.SYS_NEWFSTATAT,
			uintptr(d), uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(status)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	})
	return err
}

func (d descriptor) read(into []byte) (int, error) { return d.fill(unix.SYS_READ, into) }

func (d descriptor) fill(number uintptr, into []byte) (int, error) {
	return call(func() (uintptr, uintptr, unix.Errno) {
		return unix.RawSyscall(number, uintptr(d), uintptr(unsafe.Pointer(unsafe.SliceData(into))), uintptr(len(into)))
	})
}

var direntBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// list goes without os.File.ReadDir, which allocates twice for each item, and more for each folder.
func (d descriptor) list(into *items) error {
	buffer := direntBuffers.Get().(*[32 << 10]byte)
	defer direntBuffers.Put(buffer)
	for {
		size, err := d.fill(unix.SYS_GETDENTS64, buffer[:])
		if size == 0 {
			return err
		}
		for rest := buffer[:size]; len(rest) > 0; {
			length := binary.NativeEndian.Uint16(rest[unsafe.Offsetof(unix.Dirent{}.Reclen):])
			if err := d.addDirent(rest[:length], into); err != nil {
				return err
			}
			rest = rest[length:]
		}
	}
}

func (d descriptor) addDirent(dirent []byte, into *items) error {
	name := dirent[unsafe.Offsetof(unix.Dirent{}.Name):]
	name = name[:bytes.IndexByte(name, 0)]
	if string(name) == "." || string(name) == ".." {
		return nil
	}
	kind := dirent[unsafe.Offsetof(unix.Dirent{}.Type)]
	if kind == unix.DT_UNKNOWN { // which some file systems always say
		var status unix.Stat_t
		err := d.statusOf(string(name), &status)
		if HasVanished(err) {
			return nil
		}
		if err != nil {
			return err
		}
		kind = byte(status.Mode & unix.S_IFMT >> 12)
	}
	into.add(name, modeOf(kind))
	return nil
}

func modeOf(kind byte) fs.FileMode {
	switch kind {
	case unix.DT_REG:
		return 0
	case unix.DT_DIR:
		return fs.ModeDir
	case unix.DT_LNK:
		return fs.ModeSymlink
	default:
		return fs.ModeIrregular
	}
}

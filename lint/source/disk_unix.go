//go:build unix

package source

import (
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// descriptor is an open file or folder. The poller and the finalizer of os.File would cost a tenth of a whole check.
type descriptor int

// Read implements io.Reader.
func (d descriptor) Read(into []byte) (int, error) {
	count, err := d.read(into)
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return count, err
}

// openFolders holds the root and the large folders. The system finds a file sooner from there.
type openFolders struct {
	mu sync.Mutex
	// list is replaced whole, so that it can be read without the lock.
	// The last one that was opened comes first, and is usually the deepest.
	list atomic.Pointer[[]openFolder]
}

// openCount is that of the whole process, since only the collector closes the folders of a past snapshot.
var openCount atomic.Int64

type openFolder struct {
	descriptor
	path string
}

func (o *openFolders) all() []openFolder {
	if o == nil || o.list.Load() == nil {
		return nil
	}
	return *o.list.Load()
}

// wants reports whether a folder is worth keeping open, and is not yet.
func (o *openFolders) wants(path string, entries int) bool {
	const leastEntries, mostFolders = 200, 32
	if o == nil || entries < leastEntries && path != "" || openCount.Load() >= mostFolders {
		return false
	}
	return !slices.ContainsFunc(o.all(), func(open openFolder) bool { return open.path == path })
}

// keep takes an open folder over, and closes it unless it is wanted.
func (o *openFolders) keep(path string, folder descriptor, entries int) {
	if !o.wants(path, entries) {
		folder.close()
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	list := append([]openFolder{{folder, path}}, o.all()...)
	o.list.Store(&list)
	openCount.Add(1)
	runtime.AddCleanup(o, release, folder)
}

func release(folder descriptor) {
	folder.close()
	openCount.Add(-1)
}

// place returns an open folder above a file, and the path from there. Keep d.large alive while that is in use.
func (d Disk) place(path string) (descriptor, string) {
	for _, folder := range d.large.all() {
		if path != folder.path && Within(path, folder.path) {
			return folder.descriptor, Relative(path, folder.path)
		}
	}
	return unix.AT_FDCWD, d.OSPath(path)
}

func (d Disk) open(path string, flags int) (descriptor, error) {
	defer runtime.KeepAlive(d.large)
	folder, name := d.place(path)
	return folder.open(name, unix.O_RDONLY|unix.O_CLOEXEC|flags)
}

func (d Disk) readFolder(path string, into *items) error {
	folder, err := d.open(path, unix.O_DIRECTORY)
	if err != nil {
		return err
	}
	err = folder.list(into)
	d.large.keep(path, folder, len(into.list))
	return err
}

// Expect says that the files of a folder with so many entries may be read, though it is not listed from the disk.
func (d Disk) Expect(dir string, entries int) {
	if !d.large.wants(dir, entries) {
		return
	}
	if folder, err := d.open(dir, unix.O_DIRECTORY); err == nil {
		d.large.keep(dir, folder, entries)
	}
}

func (d Disk) readFile(path string, limit int64, into *Buffer) (Content, error) {
	// A symlink or a FIFO may have taken the place of a listed file. Neither is followed or waited for.
	file, err := d.open(path, unix.O_NONBLOCK|unix.O_NOFOLLOW)
	if err != nil {
		return Content{}, err
	}
	defer file.close()
	var status unix.Stat_t
	if err := file.status(&status); err != nil {
		return Content{}, err
	}
	stamp := stampOf(&status) // before reading, so that a write meanwhile changes it
	text, err := into.readAll(file, status.Size, limit)
	return Content{text, stamp}, err
}

// Stamp implements Store.
func (d Disk) Stamp(file Entry) Stamp {
	defer runtime.KeepAlive(d.large)
	folder, name := d.place(file.Path)
	var status unix.Stat_t
	if folder.statusOf(name, &status) != nil {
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

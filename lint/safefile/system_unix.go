//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// copyOwner does what it may: only root can give a file away, but a member of the group can keep that.
func copyOwner(file *os.File, old fs.FileInfo) {
	owner := old.Sys().(*syscall.Stat_t)
	if file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid))
	}
}

// shareFolder keeps other runs from sweeping a folder. The system drops the lock when a process dies.
func shareFolder(folder string) (release func()) {
	// A sweep is short. A lock that outlasts the tries is another program's, and keeps sweeps away just as well.
	const tries, pause = 20, 5 * time.Millisecond
	for range tries {
		release, err := lockFolder(folder, unix.LOCK_SH)
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return release
		}
		release()
		time.Sleep(pause)
	}
	return func() {}
}

// claimFolder reports whether no run is writing in a folder.
func claimFolder(folder string) (release func(), alone bool) {
	release, err := lockFolder(folder, unix.LOCK_EX)
	return release, err == nil
}

func lockFolder(folder string, kind int) (release func(), err error) {
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return func() {}, err
	}
	return func() { _ = unix.Close(fd) }, unix.Flock(fd, kind|unix.LOCK_NB)
}

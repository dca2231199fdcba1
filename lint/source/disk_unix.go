//go:build unix

package source

import "syscall"

// O_NONBLOCK saves the four fcntl calls that os.Open spends on each file, and keeps a FIFO from hanging the check.
const readFlags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOFOLLOW

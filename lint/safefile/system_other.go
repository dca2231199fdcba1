//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do on Windows, where a new file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}

// shareFolder needs no lock on Windows, which refuses to delete a file that a live run has open.
func shareFolder(string) (release func()) { return func() {} }

func claimFolder(string) (release func(), alone bool) { return func() {}, true }

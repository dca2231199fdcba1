package linttest

import (
	"os"
)

// CacheFolder is where wisk-lint keeps a repository's cache.
const CacheFolder = ".git/wisk-lint"

// WithoutCache does some work while the cache can be neither read nor written, and then puts it back.
func (d *Dir) WithoutCache(work func()) {
	d.Helper()
	const aside = CacheFolder + "-aside"
	d.OK(os.MkdirAll(d.Join(CacheFolder), 0o777))
	d.Move(CacheFolder, aside).Write(CacheFolder, "not a folder")
	work()
	d.Remove(CacheFolder).Move(aside, CacheFolder)
}

package gitx

import (
	"crypto/sha1"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// FuzzIndex demands that any bytes give an error, or an index that can be listed to its end.
func FuzzIndex(f *testing.F) {
	d := linttest.NewRepository(f)
	d.Write("a/b/c.md", "").Write("a/d.md", "").Write("e/f.md", "").Commit()
	for _, command := range [][]string{{"status"}, {"update-index", "--index-version=4"}, {"update-index", "--split-index"}, {"update-index", "--no-split-index"}, {"sparse-checkout", "set", "--sparse-index", "e"}} {
		d.Git(command...)
		f.Add(d.Read(".git/index"))
	}
	f.Fuzz(func(t *testing.T, data string) {
		file, err := parseIndex(data, sha1.Size)
		if err != nil {
			return
		}
		if shared, _ := parseIndex(data, sha1.Size); file.shared != "" && file.join(shared) != nil || !file.isSorted() {
			return
		}
		x := &index{indexFile: file}
		var list func(dir string)
		list = func(dir string) {
			for _, entry := range x.children(dir, isStaged) {
				if len(entry.Path) <= len(dir) {
					t.Fatalf("%q lists %q", dir, entry.Path)
				}
				if entry.Kind == source.Dir {
					list(entry.Path)
				}
			}
		}
		list("")
	})
}

package bundle

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// IsRename reports whether the change renames a file or a folder anywhere in the repository: the old path is gone, the
// new one was not there, and the content is much the same.
//
// It reads files that a Tree would not. That is safe for a change: a bundle with an edited record is never skipped.
func (c *Change) IsRename(oldPath, newPath string) bool {
	before, after := c.Old.Files.files, c.New.Files.files
	was, existed := before.Find(oldPath)
	now, exists := after.Find(newPath)
	if !existed || !exists || was.Kind != now.Kind || after.Keeps(oldPath) {
		return false
	}
	if was.Kind == source.Dir {
		// A folder may be moved into one that was there already.
		return slices.ContainsFunc(before.List(oldPath), func(child source.Entry) bool {
			return c.IsRename(child.Path, source.Join(newPath, source.Base(child.Path)))
		})
	}
	if before.Exists(newPath) {
		return false
	}
	if was.Hash != "" && was.Hash == now.Hash {
		return true
	}
	oldText, oldErr := before.Read(was)
	newText, newErr := after.Read(now)
	return oldErr == nil && newErr == nil && source.Similar(source.Sketch(oldText), source.Sketch(newText))
}

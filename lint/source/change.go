package source

import (
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Change is what happens to the files of a whole repository between two snapshots. Nothing is listed or read before
// it is asked for. It is safe for concurrent use.
type Change struct {
	Old, New *Snapshot

	git          Git
	removedNames func() map[string]bool
	added        func() []likeness
	// removedByDigest holds the paths of the files that are gone.
	removedByDigest func() map[string][]string
	moves           parallel.Memo[string, string]
}

// NewChange returns the change from one snapshot to another.
func NewChange(before, after *Snapshot, git Git) *Change {
	c := &Change{Old: before, New: after, git: git}
	c.removedNames = sync.OnceValue(c.findRemovedNames)
	c.added = sync.OnceValue(c.readAdded)
	c.removedByDigest = sync.OnceValue(c.readRemoved)
	return c
}

// RemovesAny reports whether the change deletes or moves some file.
func (c *Change) RemovesAny() bool { return len(c.removedNames()) > 0 }

// MayRemove is a quick test of a path's last element. If it is false, the change removes nothing of that name.
func (c *Change) MayRemove(name string) bool { return c.removedNames()[name] }

func (c *Change) findRemovedNames() map[string]bool {
	names := map[string]bool{}
	for d := range Diff(c.Old, c.New) {
		if d.New.Path != "" {
			continue
		}
		for name := range strings.SplitSeq(d.Old.Path, "/") {
			names[name] = true
		}
	}
	return names
}

// Touched returns those of the wanted paths that the change adds, edits or deletes.
func (c *Change) Touched(isWanted func(path string) bool) []string {
	var paths []string
	for d := range Diff(c.Old, c.New) {
		if isWanted(d.Path()) && c.isReal(d) {
			paths = append(paths, d.Path())
		}
	}
	return paths
}

// isReal tells a true difference from a file of the working tree whose hash is merely unknown.
func (c *Change) isReal(d Difference) bool {
	if d.New.Path == "" || d.New.Hash != "" {
		return true
	}
	if d.New.Kind == Opaque {
		return false // it is never read, and is most often what git ignores
	}
	if d.Old.Path == "" {
		return true
	}
	if d.Old.Kind == Opaque {
		return false // a checkout without symlinks has a file in its place
	}
	now, err := c.New.Read(d.New)
	if err != nil || c.git.Hash(now) == d.Old.Hash {
		return false
	}
	was, err := c.Old.Read(d.Old)
	return err == nil && withoutCRLF(was) != withoutCRLF(now)
}

// withoutCRLF undoes what a checkout on Windows does to a text.
func withoutCRLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

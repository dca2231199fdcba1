package source

import (
	"strings"
	"sync"
)

// Change is what happens to the files of a whole repository between two snapshots. Nothing is listed or read before
// it is asked for. It is safe for concurrent use.
type Change struct {
	Old, New *Snapshot

	git          Git
	removedNames func() map[string]bool
	added        func() []likeness
}

// NewChange returns the change from one snapshot to another.
func NewChange(before, after *Snapshot, git Git) *Change {
	c := &Change{Old: before, New: after, git: git}
	c.removedNames = sync.OnceValue(c.findRemovedNames)
	c.added = sync.OnceValue(c.readAdded)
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

// likeness is enough of a file to recognise it at another path.
type likeness struct {
	path, digest, sketch string
	// isBinary is true of a file without real lines. All small images share those of their header.
	isBinary bool
}

func (l likeness) isSame(other likeness) bool { return l.digest == other.digest }

func (l likeness) isSimilar(other likeness) bool {
	return l.isSame(other) || !l.isBinary && Similar(other.sketch, l.sketch)
}

// likenessOf reports false for a file that is blank or cannot be read, and so is like any other.
func likenessOf(files *Snapshot, path string) (likeness, bool) {
	text, err := files.ReadPath(path)
	if err != nil || strings.TrimSpace(text) == "" {
		return likeness{}, false
	}
	return likeness{path, digest(withoutCRLF(text)), Sketch(text), strings.Contains(text, "\x00")}, true
}

func (c *Change) readAdded() []likeness {
	var added []likeness
	for d := range Diff(c.Old, c.New) {
		if d.Old.Path != "" {
			continue
		}
		if file, isKnown := likenessOf(c.New, d.New.Path); isKnown {
			added = append(added, file)
		}
	}
	return added
}

// MovedTo returns the new path of a removed file or folder; "" if it was deleted, or if there is any doubt.
func (c *Change) MovedTo(path string) string {
	if c.Old.Is(path, Dir) {
		return c.folderMovedTo(path)
	}
	was, isKnown := likenessOf(c.Old, path)
	if !isKnown {
		return ""
	}
	for _, isLike := range []func(likeness) bool{was.isSame, was.isSimilar} {
		var like, namesakes []string
		for _, now := range c.added() {
			if !isLike(now) {
				continue
			}
			like = append(like, now.path)
			if Base(now.path) == Base(path) {
				namesakes = append(namesakes, now.path)
			}
		}
		switch {
		case len(namesakes) == 1:
			return namesakes[0]
		case len(like) == 1:
			return like[0]
		case len(like) > 1:
			return ""
		}
	}
	return ""
}

// HasSameText reports whether an old file and a new one differ at most in their line ends.
func (c *Change) HasSameText(oldPath, newPath string) bool {
	was, wasKnown := likenessOf(c.Old, oldPath)
	now, isKnown := likenessOf(c.New, newPath)
	return wasKnown && isKnown && was.isSame(now)
}

// folderMovedTo returns the folder to which most of a folder's files have moved under their own names.
func (c *Change) folderMovedTo(dir string) string {
	files := 0
	arrivals := map[string]int{}
	c.Old.Walk(dir, func(entry Entry) bool {
		was, isKnown := likenessOf(c.Old, entry.Path)
		if !isKnown {
			return true
		}
		files++
		ending := "/" + Relative(entry.Path, dir)
		for _, now := range c.added() {
			target, keepsName := strings.CutSuffix(now.path, ending)
			if keepsName && was.isSimilar(now) {
				arrivals[target]++
			}
		}
		return true
	})
	var targets []string
	for target, count := range arrivals {
		if 2*count > files {
			targets = append(targets, target)
		}
	}
	if len(targets) != 1 {
		return ""
	}
	return targets[0]
}

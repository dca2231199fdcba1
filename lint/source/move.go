package source

import (
	"slices"
	"strings"
	"unicode"
)

// likeness is enough of a file to recognise it at another path.
type likeness struct {
	path, digest, sketch string
	// isBinary is true of a file without real lines. All small images share those of their header.
	isBinary bool
	// saysNothing is true of a text such as "{}". Only a file of the same name is taken for it.
	saysNothing bool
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
	return likeness{
		path:        path,
		digest:      digest(withoutCRLF(text)),
		sketch:      Sketch(text),
		isBinary:    strings.Contains(text, "\x00"),
		saysNothing: !strings.ContainsFunc(text, isLetterOrDigit),
	}, true
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (c *Change) readRemoved() map[string][]string {
	removed := map[string][]string{}
	for d := range Diff(c.Old, c.New) {
		if d.New.Path != "" {
			continue
		}
		if file, isKnown := likenessOf(c.Old, d.Old.Path); isKnown {
			removed[file.digest] = append(removed[file.digest], file.path)
		}
	}
	return removed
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
	return c.moves.Get(path, func() string { return c.findMove(path) })
}

func (c *Change) findMove(path string) string {
	if c.Old.Is(path, Dir) {
		return c.folderMovedTo(path)
	}
	was, isKnown := likenessOf(c.Old, path)
	if !isKnown {
		return ""
	}
	target := c.addedLike(was)
	// Of several copies that are gone, the nearest one has moved there.
	isNearer := func(other string) bool {
		fitsName := Base(other) == Base(target) || Base(path) != Base(target)
		return fitsName && sharedFolders(other, target) > sharedFolders(path, target)
	}
	if target == "" || slices.ContainsFunc(c.removedByDigest()[was.digest], isNearer) {
		return ""
	}
	return target
}

// sharedFolders counts the folders that two paths both lie in.
func sharedFolders(a, b string) (count int) {
	for dir := range Steps(Parent(a)) {
		if Within(b, dir) {
			count++
		}
	}
	return count
}

// addedLike returns the one added file that is most like an old one, or "".
func (c *Change) addedLike(was likeness) string {
	name := Base(was.path)
	for _, isLike := range []func(likeness) bool{was.isSame, was.isSimilar} {
		namesakes := c.addedWhere(func(now likeness) bool { return Base(now.path) == name && isLike(now) })
		if len(namesakes) == 1 {
			return namesakes[0]
		}
		like := c.addedWhere(isLike)
		if len(like) == 1 && !was.saysNothing {
			return like[0]
		}
		if len(like) > 0 {
			return ""
		}
	}
	return ""
}

func (c *Change) addedWhere(isWanted func(likeness) bool) (paths []string) {
	for _, now := range c.added() {
		if isWanted(now) {
			paths = append(paths, now.path)
		}
	}
	return paths
}

// HasSameText reports whether an old file and a new one differ at most in their line ends.
func (c *Change) HasSameText(oldPath, newPath string) bool {
	was, wasKnown := likenessOf(c.Old, oldPath)
	now, isKnown := likenessOf(c.New, newPath)
	return wasKnown && isKnown && was.isSame(now)
}

// folderMovedTo returns the folder to which most of a folder's files have moved under their own names. A file that went
// to another folder counts against it.
func (c *Change) folderMovedTo(dir string) string {
	files, moved := 0, 0
	arrivals := map[string]int{}
	c.Old.Walk(dir, func(entry Entry) bool {
		was, isKnown := likenessOf(c.Old, entry.Path)
		if !isKnown {
			return true
		}
		ending := "/" + Relative(entry.Path, dir)
		isCopy := func(now likeness) bool { return strings.HasSuffix(now.path, ending) && was.isSimilar(now) }
		copies := c.addedWhere(isCopy)
		for _, path := range copies {
			arrivals[strings.TrimSuffix(path, ending)]++
		}
		files++
		moved += min(len(copies), 1)
		return true
	})
	var targets []string
	for target, arrived := range arrivals {
		if strayed := moved - arrived; 2*(arrived-strayed) > files {
			targets = append(targets, target)
		}
	}
	if len(targets) != 1 {
		return ""
	}
	return targets[0]
}

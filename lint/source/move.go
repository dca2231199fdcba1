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
}

func (l likeness) isSame(other likeness) bool { return l.digest == other.digest }

func (l likeness) isSimilar(other likeness) bool {
	return l.isSame(other) || !l.isBinary && Similar(other.sketch, l.sketch)
}

// likenessOf reports false for a file that cannot be read, or that says nothing, as "{}" does. It is like any other.
func likenessOf(files *Snapshot, path string) (likeness, bool) {
	text, err := files.ReadPath(path)
	if err != nil || !strings.ContainsFunc(text, isLetterOrDigit) {
		return likeness{}, false
	}
	return likeness{path, digest(withoutCRLF(text)), Sketch(text), strings.Contains(text, "\x00")}, true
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
	for _, isLike := range []func(likeness) bool{was.isSame, was.isSimilar} {
		var like, namesakes []string
		for _, now := range c.added() {
			if !isLike(now) {
				continue
			}
			like = append(like, now.path)
			if Base(now.path) == Base(was.path) {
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

// folderMovedTo returns the folder to which most of a folder's files have moved under their own names. A file counts
// against a folder if it went to another one, or if its namesake there is unlike it.
func (c *Change) folderMovedTo(dir string) string {
	files, moved := 0, 0
	arrivals, rewrites := map[string]int{}, map[string]int{}
	c.Old.Walk(dir, func(entry Entry) bool {
		was, isKnown := likenessOf(c.Old, entry.Path)
		if !isKnown {
			return true
		}
		files++
		like, unlike := c.foldersWithNamesake(was, dir)
		for _, target := range like {
			arrivals[target]++
		}
		for _, target := range unlike {
			rewrites[target]++
		}
		moved += min(len(like), 1)
		return true
	})
	var targets []string
	for target, arrived := range arrivals {
		strayed := moved - arrived
		if 2*(arrived-strayed-rewrites[target]) > files {
			targets = append(targets, target)
		}
	}
	if len(targets) != 1 {
		return ""
	}
	return targets[0]
}

// foldersWithNamesake returns the folders in which an added file has the path that an old one had in dir.
func (c *Change) foldersWithNamesake(was likeness, dir string) (like, unlike []string) {
	ending := "/" + Relative(was.path, dir)
	for _, now := range c.added() {
		folder, keepsName := strings.CutSuffix(now.path, ending)
		switch {
		case !keepsName:
		case was.isSimilar(now):
			like = append(like, folder)
		default:
			unlike = append(unlike, folder)
		}
	}
	return like, unlike
}

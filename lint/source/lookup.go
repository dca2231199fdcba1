package source

import (
	"slices"
	"strings"
)

// GitIgnores reports whether the snapshot's own .gitignore files cover a path, as a file or as a folder.
// What only one machine ignores does not count, so that every clone gives the same answer.
func (s *Snapshot) GitIgnores(path string) bool {
	return s.OutermostIgnored(path, true) != "" || s.OutermostIgnored(path, false) != ""
}

// OutermostIgnored returns the path, or the first folder on the way to it, that those files cover; "" if none.
func (s *Snapshot) OutermostIgnored(path string, isDir bool) string {
	step := s.innermost(Parent(path)).dir.Path
	folder := s.ignoringIn(step)
	if folder.outermost != "" {
		return folder.outermost
	}
	if step != Parent(path) {
		s.reads.note(s.tree, question{askKind, nextStep(path, step)}) // a folder there could have its own patterns
	}
	for step != path {
		step = nextStep(path, step)
		if folder.patterns.Ignores(step, isDir || step != path) {
			return step
		}
	}
	return ""
}

// ignoring is what the .gitignore files say of a folder.
type ignoring struct {
	// outermost is OutermostIgnored of the folder, and patterns are those for what it holds.
	outermost string
	patterns  Patterns
}

func (s *Snapshot) ignoringIn(dir string) ignoring {
	return s.ignorings.Get(dir, func() ignoring {
		if dir == "" {
			return ignoring{patterns: s.gitPatternsIn(dir)}
		}
		folder := ignoring{s.OutermostIgnored(dir, true), s.ignoringIn(Parent(dir)).patterns}
		if folder.outermost == "" {
			folder.patterns = append(slices.Clip(folder.patterns), s.gitPatternsIn(dir)...)
		}
		return folder
	})
}

// gitPatternsIn returns those of a folder's own .gitignore.
func (s *Snapshot) gitPatternsIn(dir string) Patterns {
	file := Child(dir, ".gitignore")
	if !s.Is(file, File) {
		return nil
	}
	text, _ := s.ReadPath(file) // git, too, passes over one that it cannot read
	return ParseGitPatterns(dir, text, false)
}

// Keeps is Exists, except for what git would not store: what it ignores, and a folder that holds nothing else.
func (s *Snapshot) Keeps(path string) bool {
	entry, found := s.nearest(path)
	if !found || entry.IsIgnored {
		return false
	}
	if entry.Kind != Dir || path == "" {
		return true
	}
	isKept := func(child Entry) bool { return s.Keeps(child.Path) }
	return s.ListError(path) != nil || slices.ContainsFunc(s.List(path), isKept)
}

// EndingIn returns the files and folders whose paths end in some whole elements. The first call lists every folder.
func (s *Snapshot) EndingIn(ending string) []Entry {
	var found []Entry
	for _, entry := range s.byName()[Base(ending)] {
		if strings.HasSuffix("/"+entry.Path, "/"+ending) {
			found = append(found, entry)
		}
	}
	return found
}

func (t *tree) indexByName() map[string][]Entry {
	index := map[string][]Entry{}
	unrecorded := &Snapshot{tree: t}
	unrecorded.Walk("", func(entry Entry) bool {
		index[Base(entry.Path)] = append(index[Base(entry.Path)], entry)
		return true
	})
	return index
}

// CountLines returns the number of lines in a text. The last one needs no line break.
func CountLines(text string) int {
	count := 0
	for range strings.Lines(text) {
		count++
	}
	return count
}

package gitx

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ignoreScope says what git ignores in a folder.
type ignoreScope struct {
	patterns source.Patterns
	// isIgnored is true for a folder that git enters only for the tracked files in it.
	isIgnored bool
}

func (w *worktree) ignores(entry source.Entry) bool {
	scope := w.scopeOf(source.Parent(entry.Path))
	return scope.isIgnored || scope.patterns.Ignores(entry.Path, entry.Kind == source.Dir)
}

// scopeOf adds a folder's own .gitignore to what its parents say. Only an untracked entry makes that necessary.
func (w *worktree) scopeOf(dir string) ignoreScope {
	return w.scopes.Get(dir, func() ignoreScope {
		scope := ignoreScope{patterns: w.excludes()}
		if dir != "" {
			scope = w.scopeOf(source.Parent(dir))
			scope.isIgnored = w.ignores(source.Entry{Path: dir, Kind: source.Dir})
		}
		if file, found := w.ignoreFiles.Load(dir); found {
			// git, too, passes over one that it cannot read.
			content, _ := w.Read(file.(source.Entry), source.MaxFileSize, nil)
			scope.patterns = slices.Concat(scope.patterns, w.parsePatterns(dir, content.Text))
		}
		return scope
	})
}

func (w *worktree) noteIgnoreFile(dir string, entries []source.Entry) {
	byName := func(entry source.Entry, name string) int { return strings.Compare(source.Base(entry.Path), name) }
	at, found := slices.BinarySearchFunc(entries, ".gitignore", byName)
	if found && entries[at].Kind == source.File {
		w.ignoreFiles.Store(dir, entries[at])
	}
}

func (w *worktree) parsePatterns(dir, text string) source.Patterns {
	return source.ParseGitPatterns(dir, text, w.foldsCase())
}

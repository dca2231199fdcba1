package gitx

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Worktree returns the files on disk as git sees them. What git ignores is there but opaque. What is absent with
// git's consent, as in a sparse checkout, comes from the index.
func (r *Repository) Worktree() *source.Snapshot {
	w := &worktree{Repository: r, disk: source.NewDisk(r.Root)}
	r.prefetchIndex()
	settings := r.newSettings()
	w.tracked = sync.OnceValues(w.unfoldedIndex)
	w.foldsCase = sync.OnceValue(func() bool { return settings.isOn("ignorecase", false) })
	w.precomposes = sync.OnceValue(func() bool { return settings.isOn("precomposeunicode", false) })
	w.hasSymlinks = sync.OnceValue(func() bool { return settings.isOn("symlinks", true) })
	w.excludes = sync.OnceValue(func() source.Patterns {
		user := settings.fileText("excludesfile", "ignore")
		info := readText(filepath.Join(r.commonDir, "info", "exclude"))
		return slices.Concat(w.parsePatterns("", user), w.parsePatterns("", info))
	})
	return source.New(w, "")
}

type worktree struct {
	*Repository
	disk    source.Disk
	tracked func() (*index, error)
	// The config is read only for what the index does not have as it is on disk.
	foldsCase, precomposes, hasSymlinks func() bool
	excludes                            func() source.Patterns
	// ignoreFiles maps a folder to the entry of its .gitignore. A snapshot always lists the parent first.
	ignoreFiles sync.Map
	scopes      parallel.Memo[string, ignoreScope]
	// onDisk maps a path to the entry that the disk has for it, where the two differ.
	onDisk     sync.Map
	anyDiffers atomic.Bool
}

// List implements source.Store.
func (w *worktree) List(dir source.Entry) ([]source.Entry, error) {
	if dir.Hash != "" {
		return w.stored().List(dir)
	}
	entries, listErr := w.disk.List(w.diskEntry(dir))
	x, err := w.tracked()
	if fault, isOwnFault := errors.AsType[*source.UnreadableError](listErr); isOwnFault {
		fault.Untracked = err == nil && !x.tracks(dir)
	}
	if listErr != nil {
		return nil, listErr
	}
	if err != nil {
		return nil, err
	}
	staged := x.below(dir.Path)
	w.respell(x, staged, dir, entries)
	if x.hasUnwatched {
		entries = addAbsent(x, dir.Path, entries)
	}
	w.noteIgnoreFile(dir.Path, entries)
	w.classify(staged, entries)
	return entries, nil
}

func (w *worktree) stored() treeStore { return treeStore{Repository: w.Repository} }

func byPath(a, b source.Entry) int { return strings.Compare(a.Path, b.Path) }

// classify makes those entries opaque that git does not take for files or folders of this repository.
func (w *worktree) classify(finder finder, entries []source.Entry) {
	for i := range entries {
		entry := &entries[i]
		staged, isTracked := finder.find(*entry)
		switch {
		case !isTracked && w.ignores(*entry) && !w.leadsToNamed(entry.Path):
			entry.Kind, entry.IsIgnored, entry.IsSymlink = source.Opaque, true, false
		case entry.Kind == source.Dir && (staged != nil || !isTracked && w.isClone(*entry)):
			entry.Kind = source.Opaque
		case entry.Kind == source.File && staged != nil && staged.IsSymlink && !w.hasSymlinks():
			// The file stands in for the symlink, and holds its target.
			w.noteOnDisk(entry.Path, *entry)
			entry.Kind, entry.IsSymlink = source.Opaque, true
		}
	}
}

func (w *worktree) leadsToNamed(path string) bool {
	return slices.ContainsFunc(w.Named, func(named string) bool { return source.Within(named, path) })
}

// isClone reports whether a folder is another repository that merely lies in the working tree.
func (w *worktree) isClone(dir source.Entry) bool {
	return exists(w.disk.OSPath(w.diskEntry(dir).Path + "/.git"))
}

func (w *worktree) noteOnDisk(path string, entry source.Entry) {
	w.onDisk.Store(path, w.diskEntry(entry))
	w.anyDiffers.Store(true)
}

func (w *worktree) diskEntry(entry source.Entry) source.Entry {
	if !w.anyDiffers.Load() {
		return entry
	}
	if other, differs := w.onDisk.Load(entry.Path); differs {
		return other.(source.Entry)
	}
	return entry
}

// Read implements source.Store.
func (w *worktree) Read(file source.Entry, limit int64, into *source.Buffer) (content source.Content, err error) {
	if file.Hash == "" {
		content, err = w.disk.Read(w.diskEntry(file), limit, into)
	} else {
		content, err = w.readBlob(file, limit)
	}
	if err != nil {
		return content, err
	}
	// A checkout that lacks the filter, or its key, holds what git stores.
	if err := w.stored().filterError(file, content.Text, ""); err != nil {
		return source.Content{}, err
	}
	return content, nil
}

// Stamp implements source.Store.
func (w *worktree) Stamp(file source.Entry) source.Stamp { return w.disk.Stamp(w.diskEntry(file)) }

package gitx

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// respell gives the entries of a folder on disk the names that git knows them by. Those may differ in case under
// core.ignoreCase, and in Unicode form under core.precomposeUnicode.
func (w *worktree) respell(x *index, finder finder, dir source.Entry, entries []source.Entry) {
	if diskDir := w.diskEntry(dir).Path; diskDir != dir.Path {
		for i := range entries {
			w.rename(&entries[i], source.Join(dir.Path, source.Base(entries[i].Path)))
		}
	}
	var untracked []int
	for i, entry := range entries {
		if _, isTracked := finder.find(entry); !isTracked {
			untracked = append(untracked, i)
		}
	}
	if untracked == nil || !w.foldsCase() && !w.precomposes() {
		return
	}

	missing := map[string]string{}
	tracked := x.children(dir.Path, func(*indexEntry) bool { return true })
	for present, staged := range source.Pair(entries, tracked, byPath) {
		if present.Path == "" {
			missing[w.nameKey(staged.Path)] = staged.Path
		}
	}
	for _, i := range untracked {
		entry := &entries[i]
		key := w.nameKey(entry.Path)
		if path, found := missing[key]; found {
			w.rename(entry, path)
			delete(missing, key)
		} else if runtime.GOOS == "darwin" && w.precomposes() { // only there does git compose the names that it adds
			w.rename(entry, source.Join(dir.Path, norm.NFC.String(source.Base(entry.Path))))
		}
	}
	slices.SortFunc(entries, byPath)
}

// nameKey is the same for two paths that git takes for one.
func (w *worktree) nameKey(path string) string {
	if w.precomposes() {
		path = norm.NFC.String(path)
	}
	if w.foldsCase() {
		path = strings.ToLower(path)
	}
	return path
}

func (w *worktree) rename(entry *source.Entry, path string) {
	if path != entry.Path {
		w.noteOnDisk(path, *entry)
		entry.Path = path
	}
}

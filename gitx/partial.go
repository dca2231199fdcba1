package gitx

import (
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// blobFetcher brings the blobs that a partial clone lacks in batches. git would start one fetch for each.
type blobFetcher struct {
	mu    sync.Mutex
	asked map[ID]bool
}

func (r *Repository) isPartialClone() bool {
	promised, _ := filepath.Glob(filepath.Join(r.commonDir, "objects", "pack", "*.promisor"))
	return len(promised) > 0
}

// fetchWithOthers fetches a missing blob, and with it those that are likely to be read next. If that fails, reading
// the blob says why.
func (r *Repository) fetchWithOthers(objects *nativeObjects, wanted source.Entry) {
	f := &r.blobFetcher
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.asked[ID(wanted.Hash)] || r.env.Get("GIT_NO_LAZY_FETCH") == "1" {
		return
	}
	if f.asked == nil {
		f.asked = map[ID]bool{}
	}
	var missing []ID
	ask := func(file source.Entry) {
		if id := ID(file.Hash); !f.asked[id] && !objects.has(id) {
			f.asked[id] = true
			missing = append(missing, id)
		}
	}
	ask(wanted)
	r.visitOpenedFiles(func(file source.Entry) {
		if isReadAlong(file.Path, wanted.Path) {
			ask(file)
		}
	})
	remote, _ := r.mainRemote()
	request := fetchRequest{remote: remote, flags: []string{onlyNamedBlobs}, ids: missing}
	if len(missing) > 0 && r.program.fetch(request) == nil {
		objects.findPacks()
	}
}

// isReadAlong reports whether a file is Markdown, settings, or like a wanted one. The rest may be huge.
func isReadAlong(file, wanted string) bool {
	switch extension := path.Ext(file); {
	case strings.EqualFold(extension, ".md"), extension == ".sql", strings.HasPrefix(path.Base(file), "."):
		return true
	case extension == ".yaml", extension == ".yml":
		return !strings.Contains(file, "/") || file[0] == '.'
	default:
		isSibling := extension == path.Ext(wanted) && source.Parent(file) == source.Parent(wanted)
		return isSibling || path.Base(file) == path.Base(wanted)
	}
}

// visitOpenedFiles visits the files of HEAD and of each commit that has been opened. It skips repeated folders.
func (r *Repository) visitOpenedFiles(visit func(source.Entry)) {
	if head, err := r.Head(); err == nil {
		_, _ = r.Commit(head) // Head has read it
	}
	seen := map[source.Entry]bool{}
	var walk func(dir source.Entry)
	walk = func(dir source.Entry) {
		seen[dir] = true
		entries, _ := treeStore{Repository: r}.List(dir) // a check that needs this folder reports it
		for _, entry := range entries {
			if entry.Kind == source.File {
				visit(entry)
			} else if entry.Kind == source.Dir && !seen[entry] {
				walk(entry)
			}
		}
	}
	for tree := range r.snapshots.Range {
		walk(source.Entry{Kind: source.Dir, Hash: string(tree.(ID))})
	}
}

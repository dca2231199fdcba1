package fix

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Watcher is a Store that notices a file which reads differently the second time. A check reads a file once to find
// a fault and again to fix it, and an edit that was made for one text would damage another.
type Watcher struct {
	files *source.Snapshot
	seed  maphash.Seed
	// sums holds the hash of the first text of each path, and changed the paths that had another one since.
	sums, changed sync.Map
}

// Watch returns a Watcher that reads from a snapshot.
func Watch(files *source.Snapshot) *Watcher {
	return &Watcher{files: files, seed: maphash.MakeSeed()}
}

// List implements source.Store.
func (w *Watcher) List(dir source.Entry) ([]source.Entry, error) {
	if fault := w.files.ListError(dir.Path); fault != nil {
		return nil, fault
	}
	entries := w.files.List(dir.Path)
	return entries, w.files.Err()
}

// Read implements source.Store.
func (w *Watcher) Read(file source.Entry, limit int64, _ *source.Buffer) (source.Content, error) {
	text, err := w.files.ReadUpTo(file, limit)
	sum := maphash.String(w.seed, text)
	if first, _ := w.sums.LoadOrStore(file.Path, sum); first != sum {
		w.changed.Store(file.Path, true)
	}
	return source.Content{Text: text}, err
}

// Stamp implements source.Store.
func (w *Watcher) Stamp(file source.Entry) source.Stamp { return w.files.Stamp(file) }

// DropChanged deletes the fixes of the files that changed while they were checked, and returns their paths.
func (w *Watcher) DropChanged(repairs engine.Repairs) (dropped []string) {
	for _, path := range slices.Sorted(maps.Keys(repairs)) {
		if _, changed := w.changed.Load(path); changed {
			delete(repairs, path)
			dropped = append(dropped, path)
		}
	}
	return dropped
}

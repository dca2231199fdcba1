package fix_test

import (
	"slices"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/internal/fix"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestAFileSavedBetweenTwoReadsIsNotFixed(t *testing.T) {
	d := linttest.NewDir(t).Write("saved.md", "old").Write("steady.md", "old")
	watcher := fix.Watch(source.New(source.Disk{Root: d.Path}, ""))
	files := source.New(watcher, "")
	repairs := engine.Repairs{"saved.md": {}, "steady.md": {}}
	for range 2 {
		for path := range repairs {
			_, err := files.ReadPath(path)
			d.OK(err)
		}
		d.Write("saved.md", "new")
	}
	dropped := watcher.DropChanged(repairs)
	if !slices.Equal(dropped, []string{"saved.md"}) || len(repairs) != 1 {
		t.Errorf("dropped %v, and kept %v", dropped, repairs)
	}
}

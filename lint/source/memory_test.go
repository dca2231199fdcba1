package source_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func pathsOf(files *source.Snapshot) []string {
	var paths []string
	files.Walk("", func(entry source.Entry) bool {
		paths = append(paths, entry.Path)
		return true
	})
	return paths
}

func TestAnOverlayAddsFilesAndFolders(t *testing.T) {
	base := source.InMemory(stagetest.Texts{"a/kept": "kept", "a/replaced": "old"})
	files := base.Overlay(stagetest.Texts{"a/replaced": "new", "a/added": "", "b/c/deep": "deep"})
	stagetest.Equal(t, "paths", pathsOf(files), []string{"a", "a/added", "a/kept", "a/replaced", "b", "b/c", "b/c/deep"})
	stagetest.Equal(t, "paths of the base", pathsOf(base), []string{"a", "a/kept", "a/replaced"})
	for path, want := range (stagetest.Texts{"a/kept": "kept", "a/replaced": "new", "b/c/deep": "deep"}) {
		text, err := files.ReadPath(path)
		stagetest.OK(t, err)
		stagetest.Equal(t, path, text, want)
	}
}

func TestAnOverlayDropsOnlyTheHashesThatItVoids(t *testing.T) {
	base := stagetest.Change(nil, stagetest.Texts{"a/kept": "", "a/replaced": "", "b/kept": ""}).New
	files := base.Overlay(stagetest.Texts{"a/replaced": "new"})
	for path, want := range map[string]bool{"a": false, "a/replaced": false, "a/kept": true, "b": true} {
		entry, _ := files.Find(path)
		stagetest.Equal(t, path+" has a hash", entry.Hash != "", want)
	}
}

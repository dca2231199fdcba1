package source_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestReadsAgreeUntilAnAnswerChanges(t *testing.T) {
	texts := stagetest.Texts{"own/a": "a", "read": "text", "empty": "", "seen": "", "listed/a": ""}
	view, reads := source.InMemory(texts).Recording("own")
	for _, path := range []string{"read", "empty", "own/a"} {
		_, err := view.ReadPath(path)
		stagetest.OK(t, err)
	}
	view.Exists("seen")
	view.Exists("absent/deep")
	view.List("listed")
	view.List("own")

	for _, c := range []struct {
		path, text string
		agrees     bool
	}{
		{"unrelated", "new", true},
		{"seen", "edited", true},
		{"listed/a", "edited", true},
		{"own/b", "new", true},
		{"read", "edited", false},
		{"own/a", "edited", false},
		{"listed/b", "new", false},
		{"absent/deep", "new", false},
		{"empty", strings.Repeat("x", source.MaxFileSize+1), false},
	} {
		changed := source.InMemory(stagetest.With(texts, c.path, c.text))
		stagetest.Equal(t, "agrees after writing "+c.path, changed.Agrees(reads.All()), c.agrees)
	}
}

func TestSameNamesIgnoresTexts(t *testing.T) {
	texts := stagetest.Texts{"own/deep/a": "a"}
	for path, want := range map[string]bool{"own/deep/a": true, "other": true, "own/deep/b": false} {
		changed := source.InMemory(stagetest.With(texts, path, "new"))
		stagetest.Equal(t, path, source.SameNames(source.InMemory(texts), changed, "own"), want)
	}
}

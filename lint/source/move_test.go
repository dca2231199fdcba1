package source_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestAnImageHasMovedOnlyIfItIsTheSame(t *testing.T) {
	const header = "\x89PNG\r\n\x1a\n\x00"
	before := source.InMemory(stagetest.Texts{"a.png": header + "a", "b.png": header + "b"})
	after := source.InMemory(stagetest.Texts{"c.png": header + "a"})
	change := source.NewChange(before, after, source.NoGit{})
	stagetest.Equal(t, "the same image", change.MovedTo("a.png"), "c.png")
	stagetest.Equal(t, "another image", change.MovedTo("b.png"), "")
}

func TestWhatIsOnlyAlikeHasNotMoved(t *testing.T) {
	type texts = stagetest.Texts
	for name, c := range map[string]struct {
		before, after texts
		moves         map[string]string
	}{
		"a file that says nothing": {
			texts{"conf/dev.json": "{}\n"}, texts{"web/tsconfig.json": "{}\n"},
			map[string]string{"conf/dev.json": ""},
		},
		"a copy is deleted, and the other moves": {
			texts{"a/scripts/x.sh": "echo", "b/scripts/x.sh": "echo"}, texts{"b/bin/x.sh": "echo"},
			map[string]string{"a/scripts/x.sh": "", "b/scripts/x.sh": "b/bin/x.sh"},
		},
		"two copies become one": {
			texts{"a/x.sh": "echo", "b/x.sh": "echo"}, texts{"shared/x.sh": "echo"},
			map[string]string{"a/x.sh": "shared/x.sh", "b/x.sh": "shared/x.sh"},
		},
		"a file that says nothing keeps its name": {
			texts{"conf/dev.json": "{}\n"}, texts{"config/dev.json": "{}\n"},
			map[string]string{"conf/dev.json": "config/dev.json"},
		},
		"a folder moves, and one file is rewritten": {
			texts{"a/1": "one", "a/2": "two", "a/3": "import a"}, texts{"b/1": "one", "b/2": "two", "b/3": "import b"},
			map[string]string{"a": "b"},
		},
		"a folder is split": {
			texts{"a/1": "one", "a/2": "two", "a/3": "three"}, texts{"b/1": "one", "b/2": "two", "c/3": "three"},
			map[string]string{"a": "", "a/3": "c/3"},
		},
		"a folder moves without one file": {
			texts{"a/1": "one", "a/2": "two", "a/3": "three"}, texts{"b/1": "one", "b/2": "two"},
			map[string]string{"a": "b"},
		},
	} {
		change := source.NewChange(source.InMemory(c.before), source.InMemory(c.after), source.NoGit{})
		for path, want := range c.moves {
			stagetest.Equal(t, name+": "+path, change.MovedTo(path), want)
		}
	}
}

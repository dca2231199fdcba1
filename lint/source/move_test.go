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

package match_test

import (
	"slices"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/match"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestMatch(t *testing.T) {
	const text = "one\ntwo\nthree\nfour\nfive\n"
	sketch := source.Sketches(source.InMemory(stagetest.Texts{"old.md": text}))
	known := []match.Known{{Identity: "x", Path: "old.md", Sketch: func() string { return sketch("old.md") }}}
	inOld := match.Finding{Identity: "x", Path: "old.md"}
	inNew := match.Finding{Identity: "x", Path: "new.md"}
	withID := match.Finding{Identity: "x", Path: "new.md", HasID: true}
	other := match.Finding{Identity: "y", Path: "old.md"}

	check := func(name string, files stagetest.Texts, want []bool, findings ...match.Finding) {
		pairs := match.Match(findings, known, source.InMemory(files), func(string) bool { return true })
		stagetest.Equal(t, name, pairs, match.Pairs{Matched: want, Used: []bool{slices.Contains(want, true)}})
	}
	check("one to one", stagetest.Texts{"old.md": text}, []bool{true, false}, inOld, inOld)
	check("another identity", stagetest.Texts{"old.md": text}, []bool{false}, other)
	check("renamed", stagetest.Texts{"new.md": text}, []bool{true}, inNew)
	check("renamed and edited", stagetest.Texts{"new.md": text + "six\n"}, []bool{true}, inNew)
	check("replaced", stagetest.Texts{"new.md": "other\nwords\n"}, []bool{false}, inNew)
	check("replaced, with the same id", stagetest.Texts{"new.md": "other\nwords\n"}, []bool{true}, withID)
	check("copied", stagetest.Texts{"old.md": text, "new.md": text}, []bool{false, true}, inNew, inOld)
}

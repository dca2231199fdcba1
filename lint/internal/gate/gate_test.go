package gate_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/gate"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// loosenings describes what a new config loosens. A "!" marks what needs approval.
func loosenings(t *testing.T, wiskRoots []string, was, now string) string {
	warning := stagetest.Forbid("maybe")
	warning.Severity = lint.Warning
	rules := lint.Rules{stagetest.Forbid("never"), warning}
	files := stagetest.Texts{"kb/index.md": stagetest.Index, "kb/a.md": stagetest.Note("")}
	old := stagetest.Load(t, stagetest.With(files, ".wisk-lint.yaml", was), rules)
	side := stagetest.Load(t, stagetest.With(files, ".wisk-lint.yaml", now), rules)
	change := gate.Change{
		Rules: rules, Sides: &source.Sides{}, Old: old, Now: side, Strict: side,
		Bundles: stagetest.Changes(t, old, side), WiskRoots: wiskRoots,
	}
	var texts []string
	for _, loosening := range change.Loosenings() {
		if loosening.Approval != lint.NoApproval {
			loosening.What += "!"
		}
		texts = append(texts, loosening.What)
	}
	return strings.Join(texts, "; ")
}

func TestWhatAConfigLoosens(t *testing.T) {
	const elsewhere = "overrides: [{paths: [/docs], rules: {word/never: off}, reason: x}]"
	for _, c := range []struct{ was, now, inWisk, inOKF string }{
		{"", "rules: {word/never: warning}", "lowers word/never to warning!", "lowers word/never to warning"},
		{"", "rules: {word/*: off}", "lowers word/* to off!", "lowers word/* to off"},
		{"", "rules: {word/maybe: off}", "lowers word/maybe to off", "lowers word/maybe to off"},
		{"", elsewhere, `lowers word/never for "/docs"`, `lowers word/never for "/docs"`},
		{"", "rules: {word/maybe: error}", "", ""},
		{"rules: {word/never: off}", "rules:\n  word/never: off\n", "", ""},
		{"", "approvers: [a]", "sets the approvers to a!", ""},
		{"approvers: [a, b]", "approvers: [B, a]", "", ""},
	} {
		stagetest.Equal(t, c.now+" in Wisk", loosenings(t, []string{"kb"}, c.was, c.now), c.inWisk)
		stagetest.Equal(t, c.now+" in OKF", loosenings(t, nil, c.was, c.now), c.inOKF)
	}
}

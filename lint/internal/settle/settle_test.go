package settle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var (
	plain   = &lint.Rule{ID: "test/plain", Severity: lint.Error}
	guarded = &lint.Rule{ID: "test/guarded", Severity: lint.Error, Guarded: true}
	cause   = &lint.Rule{ID: "other/cause", Severity: lint.Error, Hides: []string{"test/plain"}}
	all     = lint.Rules{plain, guarded, cause}
	texts   = stagetest.Texts{"kb/index.md": stagetest.Index, "kb/a.md": stagetest.Note("")}
)

// settleChange settles findings on a side that differs from its old one in one file.
func settleChange(t *testing.T, path, text string, findings ...*lint.Finding) settle.Settled {
	side := stagetest.Load(t, stagetest.With(texts, path, text), all)
	return settle.Settings{Side: side, Earlier: stagetest.Load(t, texts, all).Layout}.Settle(findings)
}

func summary(findings []settle.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("%s %s %s", f.Path, f.Rule.ID, f.Severity))
	}
	return strings.Join(parts, ", ")
}

func TestAChangeCannotSilenceAGuardedRule(t *testing.T) {
	findings := []*lint.Finding{stagetest.Finding(plain, "kb/a.md"), stagetest.Finding(guarded, "kb/a.md")}
	accepted := &baseline.Baseline{}
	accepted.Accept([]*lint.Finding{findings[0], findings[1]}, source.InMemory(texts), load.Scope{}.Covers)
	for path, text := range (stagetest.Texts{
		config.FileName:   "rules: {test/*: off}",
		baseline.FileName: accepted.Encode(),
		"kb/a.md":         stagetest.Note("<!-- wisk-lint: ignore test/* -- why -->"),
	}) {
		stagetest.Equal(t, path, summary(settleChange(t, path, text, findings...).Shown), "kb/a.md test/guarded error")
	}
	stagetest.Equal(t, "unneeded", len(settleChange(t, baseline.FileName, accepted.Encode(), findings[1]).Unneeded), 1)
}

func TestAFindingHidesOnlyThoseInItsFileThatAreNoMoreSevere(t *testing.T) {
	findings := []*lint.Finding{
		stagetest.Finding(cause, "kb/a.md"), stagetest.Finding(plain, "kb/a.md"), stagetest.Finding(plain, "kb/b.md"),
	}
	for text, want := range map[string]string{
		"rules: {}":                  "kb/a.md other/cause error, kb/b.md test/plain error",
		"rules: {other/cause: off}":  "kb/a.md test/plain error, kb/b.md test/plain error",
		"rules: {other/cause: note}": "kb/a.md other/cause note, kb/a.md test/plain error, kb/b.md test/plain error",
	} {
		stagetest.Equal(t, text, summary(settleChange(t, config.FileName, text, findings...).Shown), want)
	}
}

func TestTheOrderOfReportsDoesNotMatter(t *testing.T) {
	first, second := stagetest.Finding(plain, "kb/a.md"), stagetest.Finding(plain, "kb/a.md")
	first.Help, second.Help = "one way", "another way"
	forwards := settleChange(t, "README.md", "", first, second).Shown
	backwards := settleChange(t, "README.md", "", second, first).Shown
	stagetest.Equal(t, "the first finding's help", backwards[0].Help, forwards[0].Help)
	stagetest.Equal(t, "fingerprints differ", forwards[0].Fingerprint() != forwards[1].Fingerprint(), true)
}

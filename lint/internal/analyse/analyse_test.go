package analyse_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
)

var texts = stagetest.Texts{"kb/index.md": stagetest.Index, "kb/a.md": stagetest.Note("bad")}

func TestBundleGathersTheFindingsOfTheGivenRules(t *testing.T) {
	forbid, require := stagetest.Forbid("bad"), stagetest.Require("LICENSE")
	onlyWisk := &lint.Rule{ID: "test/wisk", OnWisk: require.OnBundle}
	b := stagetest.Load(t, texts, lint.Rules{forbid}).Bundles[0]
	for want, given := range map[int]lint.Rules{2: {forbid, require}, 1: {require}, 0: {onlyWisk}} {
		analysis, err := analyse.Bundle(given, b, nil, time.Time{})
		stagetest.OK(t, err)
		stagetest.Equal(t, fmt.Sprint("findings of ", given.IDs()), len(analyse.Findings(analysis)), want)
	}
}

func TestAnAnalysisHoldsWhileWhatItReadIsTheSame(t *testing.T) {
	side := stagetest.Load(t, texts, nil)
	analysis, err := analyse.Bundle(lint.Rules{stagetest.Require("LICENSE")}, side.Bundles[0], nil, time.Time{})
	stagetest.OK(t, err)
	for path, want := range map[string]bool{"README.md": true, "LICENSE": false, "kb/a.md": false, "kb/a.png": false} {
		later := stagetest.Load(t, stagetest.With(texts, path, "new"), nil, side)
		stagetest.Equal(t, "holds after writing "+path, analysis.HoldsFor(later.Bundles[0], nil), want)
	}
}

func TestAnAnalysisThatReadTheClockNeverHolds(t *testing.T) {
	b := stagetest.Load(t, texts, nil).Bundles[0]
	timed := lint.Rules{{ID: "test/clock", OnBundle: func(p *lint.BundlePass) { p.Clock.Now() }}}
	analysis, err := analyse.Bundle(timed, b, nil, time.Time{})
	stagetest.OK(t, err)
	stagetest.Equal(t, "holds", analysis.HoldsFor(b, nil), false)
}

func TestSettingsRulesSeeOnlyUnusedComments(t *testing.T) {
	comments := "<!-- wisk-lint: ignore word/bad -- why -->\n\n<!-- wisk-lint: ignore word/other -- why -->"
	side := stagetest.Load(t, stagetest.With(texts, "kb/a.md", stagetest.Note(comments)), nil)
	var unused []string
	watching := lint.Rules{{ID: "test/unused", OnSettings: func(p *lint.SettingsPass) {
		for _, comment := range p.UnusedComments {
			unused = append(unused, comment.Pattern)
		}
	}}}
	findings := []*lint.Finding{stagetest.Finding(stagetest.Forbid("bad"), "kb/a.md")}
	_, err := analyse.Settings(watching, side, findings, nil, load.Types{})
	stagetest.OK(t, err)
	stagetest.Equal(t, "unused", unused, []string{"word/other"})
}

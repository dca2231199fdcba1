package engine

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/compare"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// caused returns the findings that no old side has. Only the rules that found something are run there.
func (c *check) caused(s *sides, findings []settle.Finding) ([]settle.Finding, error) {
	if c.All || len(s.old) == 0 {
		return findings, nil
	}
	isOld := make([]bool, len(findings))
	for _, old := range s.old {
		isOldHere, _, err := c.areOld(s, old, findings, needs{compare.RulesFor(findings, c.Rules), shownOf})
		if err != nil {
			return nil, err
		}
		for i := range isOld {
			isOld[i] = isOld[i] || isOldHere[i]
		}
	}
	return unmarked(findings, isOld), nil
}

func unmarked(findings []settle.Finding, isMarked []bool) []settle.Finding {
	var kept []settle.Finding
	for i, f := range findings {
		if !isMarked[i] {
			kept = append(kept, f)
		}
	}
	return kept
}

// needs says which rules have to run on an old side, and which of their findings there count.
type needs struct {
	rules lint.Rules
	pick  func(settle.Settled) []settle.Finding
}

func shownOf(settled settle.Settled) []settle.Finding { return settled.Shown }

// areOld marks the findings that one old side has too. It looks first only at the records that are likely to have
// them. That can show a finding to be old, but only the whole side can show one to be new.
func (c *check) areOld(s *sides, old oldSide, findings []settle.Finding, n needs) ([]bool, settle.Settled, error) {
	if len(n.rules) == 0 {
		return make([]bool, len(findings)), settle.Settled{}, nil
	}
	outside, checked, err := analyse.Repository(n.rules, old.Layout, nil, c.Sides.Git)
	if err != nil {
		return nil, settle.Settled{}, err
	}
	now := compare.Findings{Files: s.now.Files, List: findings}
	among := func(bundles []*load.Bundle) ([]bool, settle.Settled, error) {
		before, err := c.settleOld(s, old.Side, n.rules, bundles, outside, checked)
		return compare.AreOld(now, compare.Findings{Files: old.Files, List: n.pick(before)}), before, err
	}
	if !compare.NeedsAll(n.rules) {
		isOld, before, err := among(focus(old, findings))
		if err != nil || !mayHaveMore(findings, isOld) {
			return isOld, before, err
		}
	}
	return among(old.Bundles)
}

func focus(old oldSide, findings []settle.Finding) []*load.Bundle {
	records := compare.Counterparts(findings, old.Side, old.changes)
	var views []*load.Bundle
	for _, b := range old.Bundles {
		if records[b] != nil {
			views = append(views, b.Focus(records[b]))
		}
	}
	return views
}

// mayHaveMore reports whether a finding that is not marked as old could still be found in the rest of an old side.
func mayHaveMore(findings []settle.Finding, isOld []bool) bool {
	for i, f := range findings {
		if !isOld[i] && (f.Rule.OnBundle != nil || f.Rule.OnWisk != nil || f.Rule.OnFile != nil) {
			return true
		}
	}
	return false
}

// settleOld runs rules on some bundles of an old side, and settles what they find with the findings outside bundles.
func (c *check) settleOld(
	s *sides, side *load.Side, rules lint.Rules, bundles []*load.Bundle, outside []*lint.Finding, checked []string,
) (settle.Settled, error) {
	analyses, err := parallel.TryMap(bundles, func(b *load.Bundle) (*analyse.Analysis, error) {
		return analyse.Bundle(rules, b, nil, c.Now)
	})
	if err != nil {
		return settle.Settled{}, err
	}
	findings := slices.Concat(analyse.Findings(analyses...), outside)
	if compare.NeedsAll(rules) {
		ofSettings, err := c.analyseSettings(s, side, findings, checked)
		if err != nil {
			return settle.Settled{}, err
		}
		findings = append(findings, ofSettings...)
	}
	return c.settings(side, side.Layout).Settle(findings), nil
}

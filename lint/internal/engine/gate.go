package engine

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/compare"
	"github.com/wisk-lint/wisk-lint/lint/internal/gate"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
)

// gate returns the findings about the ways in which the new side checks less than every old side.
func (c *check) gate(s *sides, found *analysis, settled settle.Settled) ([]*lint.Finding, error) {
	var findings []*lint.Finding
	for i, old := range s.old {
		own, err := c.gateAgainst(s, old, found, settled)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			findings = own
		} else {
			findings = compare.Shared(findings, own)
		}
		if len(findings) == 0 {
			break
		}
	}
	return findings, nil
}

func (c *check) gateAgainst(s *sides, old oldSide, found *analysis, settled settle.Settled) ([]*lint.Finding, error) {
	change := &gate.Change{
		Sides:     c.Sides,
		Rules:     c.Rules,
		Old:       old.Side,
		Now:       s.now,
		Strict:    old.strict,
		Bundles:   old.strictChanges,
		WiskRoots: wiskRoots(s, old),
		History:   found.ofBranch,
	}
	seen := &lint.Gate{Old: old.Files, New: s.now.Files, WiskRoots: change.WiskRoots}
	if !c.Sides.IsStored && old.HasFilteredSettings() {
		seen.Loosenings = change.Uncompared() // every setting would look new
		return analyse.Gate(c.Rules, seen)
	}
	if len(change.WiskRoots) > 0 {
		var err error
		change.UnderOldSettings, err = c.underOldSettings(s, old)
		if err != nil {
			return nil, err
		}
		change.Silenced, err = c.silenced(s, old, settled)
		if err != nil {
			return nil, err
		}
	}
	seen.Loosenings = change.Loosenings()
	return analyse.Gate(c.Rules, seen)
}

// wiskRoots returns an old side's Wisk bundles, loaded or not.
func wiskRoots(s *sides, old oldSide) []string {
	var roots []string
	for _, b := range old.Bundles {
		if b.Wisk {
			roots = append(roots, b.Root)
		}
	}
	for _, plan := range s.reach.Unaffected {
		if plan.Context.Wisk {
			roots = append(roots, plan.Context.Root)
		}
	}
	slices.Sort(roots)
	return roots
}

// underOldSettings returns the findings that the new side's files would have under an old side's settings.
func (c *check) underOldSettings(s *sides, old oldSide) ([]settle.Finding, error) {
	if old.strict == s.now {
		return nil, nil
	}
	analyses, err := c.analyseEach(old.strict, c.Rules, old.strictChanges, nil)
	if err != nil {
		return nil, err
	}
	findings := slices.DeleteFunc(analyse.Findings(analyses...), func(f *lint.Finding) bool { return f.Recheck != nil })
	return c.settings(old.strict.WithSettingsOf(old.Layout), old.Layout).Settle(findings).Shown, nil
}

// silenced finds the errors that the new side hides, and that an old side does not have.
func (c *check) silenced(s *sides, old oldSide, settled settle.Settled) (gate.Silenced, error) {
	isNoWiskError := func(f settle.Finding) bool {
		severity := max(f.Severity, old.Config.SeverityOf(f.Finding, f.Path))
		return severity != lint.Error || !gate.ConcernsWisk(s.now, f.Finding)
	}
	commented := slices.DeleteFunc(slices.Clone(settled.Commented), isNoWiskError)
	var accepted []settle.Finding
	var silenced gate.Silenced
	needs := needs{rules: compare.RulesFor(commented, c.Rules), pick: settle.Settled.All}
	if len(s.now.Baseline.EntriesBeyond(old.Baseline)) > 0 {
		accepted = slices.DeleteFunc(slices.Clone(settled.Accepted), isNoWiskError)
		for _, entry := range settled.Unneeded {
			if c.Scope.Covers(entry.Path) {
				silenced.Unneeded = append(silenced.Unneeded, entry)
			}
		}
		needs.rules = c.Rules
	}

	// The findings that are shown have the first claim to their old selves.
	shown := compare.Twins(settled.Shown, slices.Concat(commented, accepted))
	isOld, before, err := c.areOld(s, old, slices.Concat(shown, commented, accepted), needs)
	if err != nil {
		return silenced, err
	}
	isOld = isOld[len(shown):]
	silenced.Commented = unmarked(commented, isOld)
	silenced.Accepted = unmarked(accepted, isOld[len(commented):])
	silenced.Before = before
	return silenced, nil
}

package engine

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// recheck drops the findings that the earlier commits of the branch explain. It reads those commits, and may have to
// fetch them, only if some finding depends on them.
func (c *check) recheck(s *sides, findings []*lint.Finding) ([]*lint.Finding, error) {
	if !slices.ContainsFunc(findings, isDoubtful) {
		return findings, nil
	}
	// The published side is at hand, and often explains a finding already.
	published, err := c.sideOf(s, c.Sides.Published)
	if err != nil {
		return nil, err
	}
	findings, err = analyse.Recheck(findings, s.strict(), []*load.Side{published}, nil)
	if err != nil || !slices.ContainsFunc(findings, isDoubtful) {
		return findings, err
	}
	findings, err = c.recheckOnBranch(s, findings)
	if c.Sides.Occasion != source.Merged {
		return findings, err
	}
	// A squash or a rebase leaves no trace of where its branch forked. The branch's own check has settled these.
	for i, f := range findings {
		if isDoubtful(f) {
			softened := *f
			softened.AtMost = lint.Warning
			softened.Message += " (no fault if a squashed or rebased branch had commits that explain it)"
			findings[i] = &softened
		}
	}
	return findings, err
}

func isDoubtful(f *lint.Finding) bool { return f.Recheck != nil }

func (c *check) recheckOnBranch(s *sides, findings []*lint.Finding) ([]*lint.Finding, error) {
	states, err := c.Sides.Git.States(c.Sides.Branch)
	if err != nil {
		return nil, err
	}
	forks, err := c.sidesOf(s, states.Forks)
	if err != nil {
		return nil, err
	}
	own, err := c.sidesOf(s, states.Own)
	if err != nil {
		return nil, err
	}
	return analyse.Recheck(findings, s.strict(), forks, own)
}

func (c *check) sidesOf(s *sides, snapshots []*source.Snapshot) ([]*load.Side, error) {
	var sides []*load.Side
	for _, files := range snapshots {
		side, err := c.sideOf(s, files)
		if err == nil {
			err = files.Err()
		}
		if err != nil {
			return nil, err
		}
		sides = append(sides, side)
	}
	return sides, nil
}

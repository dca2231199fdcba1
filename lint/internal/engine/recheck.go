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
func (c *check) recheck(s *sides, findings []lint.Finding) ([]lint.Finding, error) {
	isDoubtful := func(f lint.Finding) bool { return f.Recheck != nil }
	if !slices.ContainsFunc(findings, isDoubtful) {
		return findings, nil
	}
	if c.Sides.Occasion == source.Merged {
		// A squash leaves no trace of its branch, whose own check has settled these.
		return slices.DeleteFunc(findings, isDoubtful), nil
	}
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

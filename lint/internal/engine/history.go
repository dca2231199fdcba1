package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/compare"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// history returns what the change does to published history. ofBranch also has what its parents had done already.
func (c *check) history(s *sides) (findings, ofBranch []*lint.Finding, err error) {
	if len(s.old) == 0 || len(s.strict().Bundles) == 0 && len(s.reach.Unaffected) > 0 {
		return nil, nil, nil
	}
	published, err := c.sideOf(s, c.Sides.Published)
	if err != nil {
		return nil, nil, err
	}
	ofBranch, err = c.analyseStep(s, c.Rules, published, s.strict())
	if err != nil {
		return nil, nil, err
	}
	findings = c.withoutUntouched(s, ofBranch)
	for _, step := range c.Sides.Inherited {
		if len(findings) == 0 || c.All {
			break
		}
		inherited, err := c.inherited(s, step, findings)
		if err != nil {
			return nil, nil, err
		}
		findings = compare.WithoutInherited(findings, inherited)
	}
	return findings, ofBranch, nil
}

// withoutUntouched drops what earlier commits did to a bundle that this change leaves alone. Whether such a bundle is
// loaded depends on the cache, and the result must not.
func (c *check) withoutUntouched(s *sides, findings []*lint.Finding) []*lint.Finding {
	if c.All || len(s.old) > 1 {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *lint.Finding) bool {
		root, inBundle := s.now.RootOf(f.Path)
		return inBundle && s.reach.Untouched[root]
	})
}

// inherited returns what an earlier step of the branch had caused, by the rules of some findings.
func (c *check) inherited(s *sides, step source.Step, findings []*lint.Finding) ([]*lint.Finding, error) {
	hasFound := map[*lint.Rule]bool{}
	for _, f := range findings {
		hasFound[f.Rule] = true
	}
	before, err := c.sideOf(s, step.From)
	if err != nil {
		return nil, err
	}
	after, err := c.sideOf(s, step.To)
	if err != nil {
		return nil, err
	}
	rules := c.Rules.Where(func(rule *lint.Rule) bool { return hasFound[rule] })
	return c.analyseStep(s, rules, before, after)
}

// analyseStep runs some rules' checks of a change between any two sides.
func (c *check) analyseStep(s *sides, rules lint.Rules, before, after *load.Side) ([]*lint.Finding, error) {
	changes, err := c.changesBetween(s, before, after)
	if err != nil {
		return nil, err
	}
	var findings []*lint.Finding
	for _, change := range changes {
		var faultsErr error
		faults := sync.OnceValue(func() (found lint.Faults) {
			found, faultsErr = c.faultsWithFixes(before, change)
			return found
		})
		own, err := analyse.Change(rules, change, faults, c.Sides.IsBranch)
		if err := cmp.Or(faultsErr, err); err != nil {
			return nil, err
		}
		findings = append(findings, own...)
	}
	return findings, nil
}

func (c *check) faultsWithFixes(before *load.Side, change load.Change) (lint.Faults, error) {
	faults, needsFixes, err := analyse.FindFaults(c.Rules, change, c.Now)
	if err == nil && needsFixes {
		faults.Fixed, err = c.fixedTexts(before, change.Before.Root)
	}
	return faults, err
}

func (c *check) changesBetween(s *sides, before, after *load.Side) ([]load.Change, error) {
	at := slices.IndexFunc(s.old, func(old oldSide) bool { return old.Side == before })
	if at >= 0 && after == s.now {
		return s.old[at].changes, nil
	}
	return c.loader.Changes(c.ctx, before, after)
}

// fixedTexts returns what --fix would make of one bundle of an old side, by path.
// What it writes is no change to history.
func (c *check) fixedTexts(side *load.Side, root string) (map[string]string, error) {
	sides := &source.Sides{New: side.Files, Disk: c.Sides.Disk, IsStored: true, Git: c.Sides.Git}
	fixes, err := Fix(c.ctx, Request{
		Sides:           sides,
		Rules:           c.Rules,
		Scope:           load.Scope{Paths: []string{root}},
		Now:             c.Now,
		WithoutBaseline: true,
		Memory:          Memory{sides: []*load.Side{side}},
		isOldSide:       true,
	})
	if err != nil {
		return nil, err
	}
	return fixes.Repairs.texts(), nil
}

package engine

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// analysis is all that the rules report on the new side, before its settings apply.
type analysis struct {
	findings []*lint.Finding
	// ofBranch is all that the branch has done to published history, its earlier commits included.
	ofBranch []*lint.Finding
	// checked are the files that the rules outside bundles took for their own.
	checked []string
	// bundles are the analyses with all the rules, by root.
	bundles map[string]*analyse.Analysis
}

func (c *check) analyse(s *sides) (*analysis, error) {
	found := &analysis{bundles: map[string]*analyse.Analysis{}}
	var inBundles, outside, history []*lint.Finding
	var bundlesErr, outsideErr, historyErr error
	parallel.Do(
		func() { inBundles, bundlesErr = c.analyseBundles(s, found.bundles) },
		func() {
			outside, found.checked, outsideErr = analyse.Repository(c.Rules, s.now.Layout, c.Sides.Old, c.Sides.Git)
		},
		func() { history, found.ofBranch, historyErr = c.history(s) },
	)
	if err := cmp.Or(bundlesErr, outsideErr, historyErr); err != nil {
		return nil, err
	}
	standing, err := c.recheck(s, append(inBundles, history...))
	if err != nil {
		return nil, err
	}
	c.background.Go(func() { c.loader.SaveFootprints(s.reach, s.now) })

	found.findings = append(standing, outside...)
	ofSettings, err := c.analyseSettings(s, s.now, found.findings, found.checked)
	found.findings = append(found.findings, ofSettings...)
	return found, err
}

// analyseBundles returns the findings of the new side's bundles. It notes in kept the analyses that may be used again.
func (c *check) analyseBundles(s *sides, kept map[string]*analyse.Analysis) ([]*lint.Finding, error) {
	var changes []load.Change
	for _, old := range s.old {
		changes = append(changes, old.changes...)
	}
	analyses, err := c.analyseEach(s.now, c.Rules, changes, c.Memory.analyses)
	if err != nil {
		return nil, err
	}
	for _, a := range analyses {
		kept[a.Bundle.Root] = a
	}
	findings := analyse.Findings(analyses...)
	if s.strict() == s.now {
		return findings, nil
	}
	guarded := c.Rules.Where(func(rule *lint.Rule) bool { return rule.Guarded })
	analyses, err = c.analyseEach(s.strict(), guarded, s.old[0].strictChanges, nil)
	if err != nil {
		return nil, err
	}
	findings = slices.DeleteFunc(findings, func(f *lint.Finding) bool { return f.Rule.Guarded })
	return append(findings, analyse.Findings(analyses...)...), nil
}

// analyseEach analyses a side's bundles, except those for which a known analysis still holds.
func (c *check) analyseEach(
	side *load.Side, rules lint.Rules, changes []load.Change, known map[string]*analyse.Analysis,
) ([]*analyse.Analysis, error) {
	changesTo := map[*load.Bundle][]*bundle.Change{}
	for _, change := range changes {
		changesTo[change.After] = append(changesTo[change.After], change.Change)
	}
	return parallel.TryMap(side.Bundles, func(b *load.Bundle) (*analyse.Analysis, error) {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		if earlier := known[b.Root]; earlier != nil && earlier.HoldsFor(b, changesTo[b]) {
			b.Plan.Reads.Add(earlier.Bundle.Plan.Reads) // the bundle's footprint is made of these
			return earlier.WithFilesOf(b), nil
		}
		return analyse.Bundle(rules, b, changesTo[b], c.Now)
	})
}

// analyseSettings judges a side's comments and config by its other findings.
func (c *check) analyseSettings(
	s *sides, side *load.Side, findings []*lint.Finding, checked []string,
) ([]*lint.Finding, error) {
	var types load.Types
	// A change that affects no bundle leaves their types as they were.
	if len(side.Config.Schemas) > 0 && len(side.Bundles) > 0 {
		var err error
		types, err = c.loader.Types(c.ctx, side, s.all()...)
		if err != nil {
			return nil, err
		}
	}
	return analyse.Settings(c.Rules, side, findings, checked, types)
}

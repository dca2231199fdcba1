package engine

import (
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// historyFindings returns what the change does to published history, less what its parents had already done.
// It also returns all of that, which the branch's allowances are for.
func (c *check) historyFindings(withBundles bool) (findings, all []lint.Finding) {
	if !withBundles {
		return nil, nil
	}
	// The new side has to be the first to load, since only the first load uses the cache.
	for _, root := range c.current.found.Roots {
		c.current.bundle(root)
	}
	all = c.changeFindings(c.oldSide(c.Sides.Published), c.guard)
	findings = slices.Clone(all)
	for _, step := range c.Sides.Inherited {
		if len(findings) == 0 || c.All {
			break
		}
		inherited := map[string]bool{}
		for _, f := range c.changeFindings(c.oldSide(step.From), c.oldSide(step.To)) {
			inherited[f.Identity()+f.Path] = true
		}
		findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return inherited[f.Identity()+f.Path] })
	}
	return findings, all
}

func (c *check) changeFindings(before, after *side) []lint.Finding {
	mended := sync.OnceValue(func() *source.Snapshot {
		sides := *c.Sides
		sides.New, sides.Old, sides.Published, sides.Inherited, sides.Unmerged, sides.Verify = before.files, nil, nil, nil, nil, nil
		repairs, _, _, _ := Mend(Request{Sides: &sides, Rules: c.Rules, Paths: before.found.Roots, WithoutBaseline: true, Now: c.Now}) // without them, more is reported
		return before.files.Overlay(repairs.after())
	})
	var findings []lint.Finding
	for _, change := range after.changesFrom(before) {
		if len(change.Pairs) == 0 {
			continue
		}
		oldFaults, newFaults := c.faultsIn(before, change.Old), c.faultsIn(after, change.New)
		findings = append(findings, each(ofKind[lint.OnChange](c.Rules), func(rule *lint.Rule) []lint.Finding {
			pass := &lint.ChangePass{
				Pass: lint.Pass{Rule: rule}, Change: change, OldFaults: oldFaults, NewFaults: newFaults,
				Mended: func(r *bundle.Record) *document.Document { return document.Load(mended().ReadPath(r.Path)) },
			}
			rule.Check.(lint.OnChange)(pass)
			return pass.Findings
		})...)
	}
	return findings
}

// faultsIn returns the function that gives a record's fields with a schema/ or ref/ finding, whatever the settings say.
func (c *check) faultsIn(s *side, b *bundle.Bundle) func(*bundle.Record) []string {
	byPath := sync.OnceValue(func() map[string][]string {
		rules := slices.DeleteFunc(slices.Clone(c.Rules), func(rule *lint.Rule) bool {
			return rule.Family() != "schema" && rule.Family() != "ref" && rule.ID != "lineage/unresolved" && rule.ID != "okf/type"
		})
		fields := map[string][]string{}
		for _, f := range c.findingsIn(s, &loaded{b, s.bundle(b.Root).own}, rules) {
			key, _, _ := strings.Cut(f.Key, "[")
			fields[f.Path] = append(fields[f.Path], key)
		}
		return fields
	})
	return func(r *bundle.Record) []string { return byPath()[r.Path] }
}

// Package gate finds the ways in which a change checks less than its old side, and what they would hide.
//
// Where that concerns a Wisk bundle, whose authors are agents, it needs a maintainer's approval.
package gate

import (
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Change is a change against one old side.
type Change struct {
	Rules    lint.Rules
	Sides    *source.Sides
	Old, Now *load.Side
	// Strict is the new side's files under settings no looser than the old side's.
	Strict *load.Side
	// Bundles pairs the old side's bundles with those of Strict.
	Bundles []load.Change
	// WiskRoots are the old side's Wisk bundles. Without any, nothing needs approval.
	WiskRoots []string
	// History is all that the branch has done to published records, which its allowances are for.
	History []*lint.Finding
	// UnderOldSettings are the findings of Strict as the old side's settings would show them.
	// They are needed only if Strict is not Now.
	UnderOldSettings []settle.Finding
	Silenced         Silenced
}

// Loosenings returns the ways in which the new side checks less.
func (c *Change) Loosenings() []lint.Loosening {
	out := c.takenOut()
	return slices.Concat(
		c.ofConfig(out),
		c.ofIgnoreFiles(out),
		c.ofMarkers(),
		c.ofMoves(),
		c.ofShadows(),
		c.ofExcludedPlaces(),
		c.ofBaseline(),
		c.ofComments(),
		c.Uncompared(),
	)
}

// ConcernsWisk reports whether a finding of a side is about a Wisk bundle: in one, or in its declarations.
func ConcernsWisk(side *load.Side, f *lint.Finding) bool {
	if root, inBundle := side.RootOf(f.Path); inBundle {
		return side.Bundle(root) != nil && side.Bundle(root).Wisk && appliesToBundles(f.Rule)
	}
	isWisk := func(b *load.Bundle) bool { return b.Wisk }
	return f.Rule.OnBundle != nil && slices.ContainsFunc(side.Bundles, isWisk)
}

// appliesToBundles is false for the rules of skills and workflows.
func appliesToBundles(rule *lint.Rule) bool { return rule.OnRepository == nil || rule.OnFile != nil }

// mostShown bounds the places that one loosening lists.
const mostShown = 5

// needingApproval returns a loosening as one that needs approval, with the errors that it would hide.
func needingApproval(loosening lint.Loosening, hidden []settle.Finding) lint.Loosening {
	loosening.Approval = lint.NeedsApproval
	if len(hidden) == 0 {
		return loosening
	}
	var rules []string
	for i, f := range hidden {
		if !slices.Contains(rules, f.Rule.ID) {
			rules = append(rules, f.Rule.ID)
		}
		if i < mostShown {
			message := "it hides " + f.Rule.ID + ": " + f.WithoutOldValue().Message
			loosening.Related = append(loosening.Related, lint.Related{Place: f.Place, Message: message})
		}
	}
	loosening.Effect += fmt.Sprintf(", which hides %s (%s)", lint.Count(len(hidden), "error"), lint.List(rules))
	return loosening
}

// wouldHide returns the errors about Wisk bundles that the old settings would show, and that pass a test.
// A guarded rule is not hidden by the change that loosens it, but will be once that is merged.
func (c *Change) wouldHide(test func(settle.Finding) bool) []settle.Finding {
	var hidden []settle.Finding
	for _, f := range c.UnderOldSettings {
		if f.Severity == lint.Error && ConcernsWisk(c.Strict, f.Finding) && test(f) {
			hidden = append(hidden, f)
		}
	}
	return hidden
}

// wiskRecords yields the records of the Wisk bundles under the old settings.
func (c *Change) wiskRecords(yield func(*bundle.Record) bool) {
	if len(c.WiskRoots) == 0 {
		return
	}
	for _, b := range c.Strict.Bundles {
		for i := 0; b.Wisk && i < len(b.Records); i++ {
			if !yield(b.Records[i]) {
				return
			}
		}
	}
}

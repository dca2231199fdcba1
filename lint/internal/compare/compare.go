// Package compare is the fourth stage of a check, for a change only. It tells the findings that the change causes
// from those that an old side has too, and finds what the change does to the agents' work.
package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/match"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Findings are some findings, and the side that they are of.
type Findings struct {
	Files *source.Snapshot
	List  []settle.Finding
}

// AreOld marks the findings that an old side has too.
func AreOld(now, before Findings) []bool {
	wanted := make([]match.Finding, len(now.List))
	for i, f := range now.List {
		wanted[i] = f.ForMatching()
	}
	sketch := source.Sketches(before.Files)
	known := make([]match.Known, len(before.List))
	for i, f := range before.List {
		known[i] = match.Known{
			Identity: f.ForMatching().Identity,
			Path:     f.Path,
			Sketch:   func() string { return sketch(f.Path) },
		}
	}
	isNewPath := func(path string) bool { return !before.Files.Is(path, source.File) }
	return match.Match(wanted, known, now.Files, isNewPath).Matched
}

// RulesFor returns the rules that have to run on an old side to learn whether it has some findings too: their own,
// and those that may hide them.
func RulesFor(findings []settle.Finding, all lint.Rules) lint.Rules {
	var fired lint.Rules
	for _, f := range findings {
		if !f.Rule.JudgesChanges() && !slices.Contains(fired, f.Rule) {
			fired = append(fired, f.Rule)
		}
	}
	if NeedsAll(fired) {
		return all
	}
	return all.Where(func(rule *lint.Rule) bool {
		return slices.ContainsFunc(fired, func(other *lint.Rule) bool {
			return other == rule || slices.ContainsFunc(rule.Hides, other.Matches)
		})
	})
}

// NeedsAll reports whether one of the rules goes by all the other findings of a side.
func NeedsAll(rules lint.Rules) bool {
	return slices.ContainsFunc(rules, func(rule *lint.Rule) bool { return rule.OnSettings != nil })
}

// Counterparts returns, for each bundle of an old side, the records that may have some findings of the new one: those
// with the same path or id, and those that the change edits, moves or deletes.
func Counterparts(findings []settle.Finding, old *load.Side, changes []load.Change) map[*load.Bundle][]*bundle.Record {
	records := map[*load.Bundle][]*bundle.Record{}
	seen := map[*bundle.Record]bool{nil: true}
	add := func(b *load.Bundle, r *bundle.Record) {
		if !seen[r] && r.Origin == bundle.Tracked {
			seen[r] = true
			records[b] = append(records[b], r)
		}
	}
	for _, f := range findings {
		root, inBundle := old.RootOf(f.Path)
		b := old.Bundle(root)
		if !inBundle || b == nil {
			continue
		}
		add(b, b.TrackedAt(f.Path))
		if _, id, hasID := strings.Cut(f.Subject, " "); hasID {
			for _, r := range b.WithID(id) {
				add(b, r)
			}
		}
	}
	for _, change := range changes {
		for _, pair := range change.Pairs {
			add(change.Before, pair.Old)
		}
	}
	return records
}

// WithoutInherited drops the findings about a change that an earlier step of the branch had caused already.
func WithoutInherited(findings, inherited []*lint.Finding) []*lint.Finding {
	isInherited := make(map[[2]string]bool, len(inherited))
	for _, f := range inherited {
		isInherited[[2]string{f.Identity(), f.Path}] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *lint.Finding) bool {
		return isInherited[[2]string{f.Identity(), f.Path}]
	})
}

// Twins returns those of the findings that have the identity of one of the others.
func Twins(findings, others []settle.Finding) []settle.Finding {
	identities := map[string]bool{}
	for _, f := range others {
		identities[f.ForMatching().Identity] = true
	}
	var twins []settle.Finding
	for _, f := range findings {
		if identities[f.ForMatching().Identity] {
			twins = append(twins, f)
		}
	}
	return twins
}

// Shared returns the findings about the gate that hold against another old side too.
// A merge is not blamed for the rest.
func Shared(findings, others []*lint.Finding) []*lint.Finding {
	// One with a key is the same whatever it counts.
	name := func(f *lint.Finding) [2]string { return [2]string{f.Path, cmp.Or(f.Key, f.Value)} }
	isShared := map[[2]string]bool{}
	for _, other := range others {
		isShared[name(other)] = true
	}
	return slices.DeleteFunc(findings, func(f *lint.Finding) bool { return !isShared[name(f)] })
}

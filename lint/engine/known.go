package engine

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// earlierFindings runs rules on an old side, as far as they could find the same as some findings of the new one:
// in the same files, in records with the same ids, and in files that are gone.
func (c *check) earlierFindings(old *side, rules lint.Rules, now []tracked) (findings []lint.Finding) {
	for _, root := range old.found.Roots {
		b := old.bundle(root)
		if slices.ContainsFunc(rules, func(rule *lint.Rule) bool { return rule.Family() == "config" }) {
			findings = append(findings, c.findingsIn(old, b, rules)...) // a comment is judged by all the findings
			continue
		}
		var focus []*bundle.Record
		seen := map[*bundle.Record]bool{nil: true}
		add := func(records ...*bundle.Record) {
			for _, r := range records {
				if !seen[r] && r.Origin == bundle.Tracked {
					seen[r], focus = true, append(focus, r)
				}
			}
		}
		for i := range now {
			_, id, _ := strings.Cut(now[i].Subject, " ")
			add(append(b.WithID(id), b.TrackedAt(now[i].Path))...)
		}
		for _, change := range c.current.changesFrom(old) {
			for i := 0; i < len(change.Pairs) && change.Old == b.Bundle; i++ {
				add(change.Pairs[i].Old)
			}
		}
		findings = append(findings, c.findingsIn(old, &loaded{b.Focus(focus), b.own}, rules)...)
	}
	return findings
}

// onlyNew drops the findings that an old side has too. Only the rules that found something are run there.
func (c *check) onlyNew(findings []tracked) []tracked {
	fired := map[*lint.Rule]bool{}
	for i := range findings {
		if findings[i].Rule.Family() != "history" {
			fired[findings[i].Rule] = true
		}
	}
	if len(fired) == 0 {
		return findings
	}
	needed := slices.DeleteFunc(slices.Clone(c.Rules), func(rule *lint.Rule) bool {
		for other := range fired {
			if _, needsAll := lint.CheckOf[lint.OnUnusedSuppression](other); needsAll || other == rule || slices.ContainsFunc(rule.Hides, other.Matches) {
				return false
			}
		}
		return true
	})
	isOld := make([]bool, len(findings))
	for _, files := range c.Sides.Old {
		old := c.oldSide(files)
		before := c.settle(old, slices.Concat(c.earlierFindings(old, needed, findings), c.repositoryFindings(old, needed, nil)), needed).findings
		known := make([]knownFinding, len(before))
		sketch := source.Sketches(files)
		for i := range before {
			known[i] = knownFinding{before[i].identity, before[i].Path, func() string { return sketch(before[i].Path) }}
		}
		matched, _ := match(findings, known, c.Sides.New, func(path string) bool { return !files.Is(path, source.File) })
		for i := range isOld {
			isOld[i] = isOld[i] || matched[i]
		}
	}
	return without(findings, isOld)
}

func without[T any](items []T, dropped []bool) []T {
	kept := make([]T, 0, len(items))
	for i := range items {
		if !dropped[i] {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (c *check) subtractBaseline(s *side, findings []tracked) ([]tracked, []baseline.Entry) {
	entries := s.baseline.Findings
	known := make([]knownFinding, len(entries))
	for i := range entries {
		known[i] = knownFinding{entries[i].Finding, entries[i].Path, func() string { return entries[i].Sketch }}
	}
	matched, used := match(findings, known, s.files, func(string) bool { return true })
	if s == c.current && len(c.Sides.Old) > 0 {
		acceptedBefore := map[string]bool{}
		for _, entry := range c.oldSide(c.Sides.Old[0]).baseline.Findings {
			acceptedBefore[entry.Finding] = true
		}
		for i := range findings {
			matched[i] = matched[i] && (!findings[i].Rule.Guarded() || acceptedBefore[findings[i].identity])
		}
	}
	return without(findings, matched), without(entries, used)
}

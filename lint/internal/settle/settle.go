// Package settle is the third stage of a check. It applies a side's settings to what the rules reported: severities,
// one finding hiding another, suppression comments, the baseline.
package settle

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/match"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Settings are what findings are settled by.
type Settings struct {
	Side *load.Side
	// Earlier is the old side of a change, whose settings a guarded rule is held to as well.
	// For a side on its own, it is that side.
	Earlier *load.Layout
	// Doubt, if set, says why the records that a change edits may not be published yet.
	Doubt string
	// ModeFlags name the change in the command that requests an allowance.
	ModeFlags string
	// WithoutBaseline shows the findings that the baseline accepts.
	WithoutBaseline bool
}

// Settled is the findings of a side, by what became of them. Each list is in the order of Sort.
type Settled struct {
	Shown []Finding
	// Commented and Accepted are those that a suppression comment or the baseline hides.
	Commented, Accepted []Finding
	// Unneeded are the entries of the baseline that accept nothing.
	Unneeded []baseline.Entry
}

// All returns the findings, shown or not.
func (s Settled) All() []Finding { return slices.Concat(s.Shown, s.Commented, s.Accepted) }

// Settle decides what becomes of each finding.
func (s Settings) Settle(reported []*lint.Finding) Settled {
	var settled Settled
	findings := s.grade(reported)
	notePredecessors(findings)
	findings = hide(findings, func(f *Finding) bool { return !f.Rule.JudgesChanges() })
	Sort(findings)
	findings, settled.Commented = split(findings, s.commented(findings))
	findings = identify(findings)
	if s.WithoutBaseline || len(s.Side.Baseline.Findings) == 0 {
		settled.Shown = findings
		return settled
	}
	pairs := s.matchBaseline(findings)
	settled.Shown, settled.Accepted = split(findings, pairs.Matched)
	settled.Unneeded, _ = split(s.Side.Baseline.Findings, pairs.Used)
	return settled
}

// split separates the items that are not marked from those that are.
func split[T any](items []T, isMarked []bool) (unmarked, marked []T) {
	if !slices.Contains(isMarked, true) {
		return items, nil
	}
	for i, item := range items {
		if isMarked[i] {
			marked = append(marked, item)
		} else {
			unmarked = append(unmarked, item)
		}
	}
	return unmarked, marked
}

// commented marks those of the sorted findings that a comment in their file silences.
func (s Settings) commented(findings []Finding) []bool {
	isCommented := make([]bool, len(findings))
	var starts []int // of each file's findings
	for i, f := range findings {
		if i == 0 || f.Path != findings[i-1].Path {
			starts = append(starts, i)
		}
	}
	parallel.EachOfMany(len(starts), func(file int) {
		path := findings[starts[file]].Path
		comments := s.Side.CommentsOf(path)
		for i := starts[file]; comments != nil && i < len(findings) && findings[i].Path == path; i++ {
			silencing := comments.Silencing(findings[i].Finding)
			isCommented[i] = len(silencing) > 0
			findings[i].IsCommentedByLine = isCommented[i] && silencing[0].Line > 0
		}
	})
	return isCommented
}

// matchBaseline pairs findings with the baseline's entries. An entry for a guarded rule counts only once the earlier
// side has it too, and none counts for a finding about a change.
func (s Settings) matchBaseline(findings []Finding) match.Pairs {
	entries := s.Side.Baseline.Findings
	known := make([]match.Known, len(entries))
	isInBaseline := make(map[string]bool, len(entries))
	for i := range entries {
		entry := &entries[i]
		known[i] = match.Known{
			Identity: entry.Rule + entry.Finding, // so that an entry cannot hide a finding under another rule's name
			Path:     entry.Path,
			Sketch:   func() string { return entry.Sketch },
		}
		isInBaseline[entry.Finding] = true
	}
	wanted := make([]match.Finding, len(findings))
	for i, f := range findings {
		wanted[i] = f.ForMatching()
		if f.FormerValue != "" && isInBaseline[f.FormerIdentity()] {
			wanted[i].Identity = f.FormerIdentity()
		}
		wanted[i].Identity = f.Rule.ID + wanted[i].Identity
		if old := f.predecessor; old != nil && isInBaseline[old.FormerIdentity()] {
			wanted[i].Identity = old.Rule.ID + old.FormerIdentity()
		}
	}
	pairs := match.Match(wanted, known, s.Side.Files, func(string) bool { return true })

	wasInBaseline := map[string]bool{}
	for _, entry := range s.Earlier.Baseline.Findings {
		wasInBaseline[entry.Rule+entry.Finding] = true
	}
	for i, f := range findings {
		if f.Rule.JudgesChanges() || f.Rule.Guarded && !wasInBaseline[wanted[i].Identity] {
			pairs.Matched[i] = false
		}
	}
	return pairs
}

// Package runner finds the ways in which a change weakens what runs wisk-lint: workflows, hooks and GitLab's jobs.
//
// Each side is reduced to its checks. A check of the old side is kept if any check of the new side, in whichever file,
// runs on the same occasion and is no weaker. So names and layout do not matter.
package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Loosenings compares two sides. wiskRoots are the bundles that have to stay checked.
func Loosenings(before, after *source.Snapshot, wiskRoots []string) []lint.Loosening {
	if len(wiskRoots) == 0 || !hasChanged(before, after, wiskRoots) && !hasChanged(after, before, wiskRoots) {
		return nil
	}
	old, now := readSide(before, wiskRoots), readSide(after, wiskRoots)
	loosenings := slices.Concat(addedApprovals(old, now), addedDecoys(old, now), lostAgentHooks(old, now))
	var lost []check
	for _, c := range old.checks {
		for _, target := range c.targets(wiskRoots) {
			closest, weaknesses := now.closestTo(c, target)
			if closest == nil {
				lost = append(lost, c)
			}
			for _, w := range weaknesses {
				loosenings = append(loosenings, needingApproval(cmp.Or(w.place, closest.place), w.what))
			}
		}
	}
	for _, c := range lost {
		loosenings = append(loosenings, now.removal(c.place.Path, lost))
	}
	return withoutRepeats(loosenings)
}

func needingApproval(place lint.Place, what string) lint.Loosening {
	return lint.Loosening{Place: place, What: what, Approval: lint.NeedsApproval}
}

// hasChanged reports whether a file of one side that can run wisk-lint is absent from the other side, or differs there.
func hasChanged(files, others *source.Snapshot, wiskRoots []string) bool {
	changed := false
	files.Walk("", func(entry source.Entry) bool {
		if changed || entry.Kind != source.Dir && !canRunChecks(entry.Path) {
			return false
		}
		other, exists := others.Find(entry.Path)
		if entry.Hash != "" && entry.Hash == other.Hash && entry.Kind == other.Kind {
			return false
		}
		if entry.Kind == source.Dir {
			return !slices.Contains(wiskRoots, entry.Path)
		}
		text, err := files.ReadPath(entry.Path)
		otherText, otherErr := others.ReadPath(entry.Path)
		changed = !exists || err != nil || otherErr != nil || text != otherText
		return false
	})
	return changed
}

// closestTo returns the check that comes nearest to an old one, and how it falls short. It returns nil if none runs on
// that occasion.
func (s *side) closestTo(old check, target string) (closest *check, weaknesses []limit) {
	for i := range s.checks {
		candidate := &s.checks[i]
		if old.occasion != onOtherEvents && candidate.occasion != old.occasion {
			continue
		}
		found := slices.Concat(candidate.weakerThan(old, target), s.narrowerTrigger(*candidate, old))
		if len(found) == 0 {
			return candidate, nil
		}
		// The file that had the check is the likeliest to hold the edit.
		isInPlace := candidate.place.Path == old.place.Path
		wasInPlace := closest != nil && closest.place.Path == old.place.Path
		if closest == nil || isInPlace && !wasInPlace || isInPlace == wasInPlace && len(found) < len(weaknesses) {
			closest, weaknesses = candidate, found
		}
	}
	return closest, weaknesses
}

// removal describes the lost checks of one file.
func (s *side) removal(path string, lost []check) lint.Loosening {
	var occasions []string
	for _, c := range lost {
		if c.place.Path == path && !slices.Contains(occasions, string(c.occasion)) {
			occasions = append(occasions, string(c.occasion))
		}
	}
	place := lint.AtSpan(path, "", source.Span{})
	place.Gone = !s.files.Is(path, source.File)
	loosening := needingApproval(place, "stops wisk-lint from checking "+lint.List(occasions))
	switch {
	case place.Gone:
		loosening.Effect = ": it deletes or moves this file"
	case s.unreadable[path]:
		loosening.Effect = ": this file can no longer be read"
	default:
		loosening.Effect = ": it removes or replaces the trigger, the step or the hook"
	}
	return loosening
}

// withoutRepeats keeps one of the loosenings that several occasions share.
func withoutRepeats(loosenings []lint.Loosening) []lint.Loosening {
	slices.SortStableFunc(loosenings, func(a, b lint.Loosening) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.What, b.What))
	})
	isSame := func(a, b lint.Loosening) bool { return a.Path == b.Path && a.What == b.What }
	return slices.CompactFunc(loosenings, isSame)
}

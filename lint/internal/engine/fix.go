package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Repair is what the fixes make of one file.
type Repair struct {
	Before, After string
	// Fixed counts the findings that were fixed.
	Fixed int
}

// Repairs are by path.
type Repairs map[string]Repair

func (rs Repairs) texts() map[string]string {
	texts := make(map[string]string, len(rs))
	for path, repair := range rs {
		texts[path] = repair.After
	}
	return texts
}

// Fixes is the repairs of a side, with the outcomes of checking it before and after them.
type Fixes struct {
	Repairs       Repairs
	Before, After *Outcome
}

// Fix applies the fixes in memory until none is left, since one can uncover another.
func Fix(ctx context.Context, request Request) (*Fixes, error) {
	const mostRounds = 8
	fixes := &Fixes{Repairs: Repairs{}}
	original := request.Sides
	request.isForFixing = true
	request.IsLast = false // each round builds on the one before
	for round := 0; ; round++ {
		outcome, err := Check(ctx, request)
		if err != nil {
			return nil, err
		}
		fixes.Before = cmp.Or(fixes.Before, outcome)
		fixes.After = outcome
		if round == mostRounds || !fixes.Repairs.apply(outcome, request.FixOnly) {
			return fixes, nil
		}
		sides := *original
		sides.New = original.New.Overlay(fixes.Repairs.texts())
		request.Sides = &sides
		request.Memory = outcome.Memory
		request.Cache = cache.Cache{} // these texts are not on disk
		if request.Unchanged != nil {
			request.Unchanged = func(path string) bool { return fixes.Repairs[path] == Repair{} }
		}
	}
}

// apply adds one round of fixes, to all files or only to one, and reports whether that changed anything.
func (rs Repairs) apply(outcome *Outcome, only string) (hasChanged bool) {
	fixesIn := map[string][][]lint.Replacement{}
	for i := range outcome.Diagnostics {
		if d := &outcome.Diagnostics[i]; d.Fix != nil && (only == "" || d.Path == only) {
			fixesIn[d.Path] = append(fixesIn[d.Path], d.Fix)
		}
	}
	paths := slices.Collect(maps.Keys(fixesIn))
	repairs := parallel.Map(paths, func(path string) Repair { return repair(outcome.texts[path], fixesIn[path]) })
	for i, next := range repairs {
		if next.After == next.Before {
			continue
		}
		if earlier, isStarted := rs[paths[i]]; isStarted {
			next.Before = earlier.Before
			next.Fixed += earlier.Fixed
		}
		rs[paths[i]] = next
		hasChanged = true
	}
	return hasChanged
}

// repair changes nothing if the fixes would make a readable file unreadable.
func repair(text string, fixes [][]lint.Replacement) Repair {
	edits, count := compatible(fixes)
	fixed := source.Apply(text, edits)
	if !isReadable(fixed) && isReadable(text) {
		return Repair{Before: text, After: text}
	}
	return Repair{Before: text, After: fixed, Fixed: count}
}

// isReadable accepts a file without frontmatter, as an index is.
func isReadable(text string) bool {
	problem := document.Parse(text).Problem
	return problem == nil || problem.Kind == document.Absent
}

// compatible picks fixes that do not touch each other, and counts the findings that they fix. The rest wait for the
// next round.
func compatible(fixes [][]lint.Replacement) (edits []source.Edit, count int) {
	slices.SortStableFunc(fixes, func(a, b []lint.Replacement) int { return extent(a).Start - extent(b).Start })
	reached := -1
	var last []lint.Replacement
	for _, fix := range fixes {
		if slices.Equal(fix, last) {
			count++ // one edit that fixes several findings
			continue
		}
		stacks := extent(fix).Start == reached && fix[0].Stacks && last[0].Stacks
		if extent(fix).Start <= reached && !stacks {
			continue
		}
		for _, replacement := range fix {
			edits = append(edits, replacement.Edit)
		}
		reached, last = extent(fix).End, fix
		count++
	}
	return edits, count
}

func extent(fix []lint.Replacement) source.Span {
	span := fix[0].Span
	for _, replacement := range fix {
		span.Start = min(span.Start, replacement.Span.Start)
		span.End = max(span.End, replacement.Span.End)
	}
	return span
}

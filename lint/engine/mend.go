package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/cache"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Repair is what the fixes make of one file.
type Repair struct {
	Before, After string
	// Fixed counts the findings that were mended.
	Fixed int
}

// Repairs are by path.
type Repairs map[string]Repair

func (rs Repairs) after() map[string]string {
	texts := make(map[string]string, len(rs))
	for path, repair := range rs {
		texts[path] = repair.After
	}
	return texts
}

// Mend applies the fixes in memory until none is left, since one can uncover another. It returns the
// repairs, and the outcomes of checking the files before and after them.
func Mend(request Request) (repairs Repairs, before, after *Outcome, err error) {
	const mostRounds = 8
	repairs = Repairs{}
	original := request.Sides
	for round := 0; ; round++ {
		after, err = Run(request)
		if before = cmp.Or(before, after); err != nil || round == mostRounds || !repairs.apply(after) {
			return repairs, before, after, err
		}
		sides := *original
		sides.New = original.New.Overlay(repairs.after())
		request.Sides, request.Cache = &sides, cache.Cache{}
	}
}

func (rs Repairs) apply(outcome *Outcome) (changed bool) {
	fixes := map[string][][]lint.Replacement{}
	for i := range outcome.Diagnostics {
		if d := &outcome.Diagnostics[i]; d.Fix != nil {
			fixes[d.Path] = append(fixes[d.Path], d.Fix)
		}
	}
	var mu sync.Mutex
	paths := slices.Collect(maps.Keys(fixes))
	parallel.Each(len(paths), func(i int) {
		before := outcome.texts[paths[i]]
		edits, fixed := compatible(fixes[paths[i]])
		after := source.Apply(before, edits)
		if after == before || document.Parse(after).Problem != nil && document.Parse(before).Problem == nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		repair, started := rs[paths[i]]
		if !started {
			repair.Before = before
		}
		repair.After, repair.Fixed, changed = after, repair.Fixed+fixed, true
		rs[paths[i]] = repair
	})
	return changed
}

// compatible picks fixes that do not touch each other. The rest wait for the next round.
func compatible(fixes [][]lint.Replacement) (edits []source.Edit, count int) {
	extent := func(fix []lint.Replacement) source.Span {
		span := fix[0].Span
		for _, r := range fix {
			span = source.Span{Start: min(span.Start, r.Span.Start), End: max(span.End, r.Span.End)}
		}
		return span
	}
	slices.SortStableFunc(fixes, func(a, b []lint.Replacement) int { return extent(a).Start - extent(b).Start })
	reached := -1
	var last []lint.Replacement
	for _, fix := range fixes {
		if slices.Equal(fix, last) {
			count++ // one edit that mends several findings
		} else if span := extent(fix); span.Start > reached {
			reached, count, last = span.End, count+1, fix
			for _, replacement := range fix {
				edits = append(edits, replacement.Edit)
			}
		}
	}
	return edits, count
}

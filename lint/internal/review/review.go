// Package review says what a change did: what its runs did, and what later agents will find changed.
package review

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Of reviews the changes to some bundles. isInScope says which files the reader has asked about.
func Of(changes []load.Change, isInScope func(path string) bool) *lint.Review {
	review := &lint.Review{Runs: []lint.RunCard{}, Lessons: []lint.Lesson{}, SharedHandoffs: []lint.SharedHandoff{}}
	for _, change := range changes {
		pairs := slices.DeleteFunc(slices.Clone(change.Pairs), func(pair bundle.Pair) bool {
			isMove := pair.Old != nil && pair.New != nil && !pair.IsEdit()
			return isMove || !isInScope(latest(pair).Path)
		})
		review.Lessons = append(review.Lessons, lessons(change.Change, pairs)...)

		runs := runsOf(change.Change, pairs)
		if len(runs) == 0 {
			continue
		}
		reader := newRunReader(change.New)
		review.Runs = append(review.Runs, parallel.Map(runs, reader.card)...)
		review.SharedHandoffs = append(review.SharedHandoffs, reader.sharedHandoffs(runs)...)
	}
	return review
}

// latest returns the new record of a pair, or the old one if it was deleted.
func latest(pair bundle.Pair) *bundle.Record {
	if pair.New == nil {
		return pair.Old
	}
	return pair.New
}

func entryOf(r *bundle.Record) lint.Entry { return lint.Entry{ID: r.ID, Path: r.Path} }

// runsOf returns the runs that gain a record, or that were open and change. An edit of a closed run is a finding.
func runsOf(change *bundle.Change, pairs []bundle.Pair) []*bundle.Run {
	var runs []*bundle.Run
	isListed := map[*bundle.Run]bool{nil: true}
	for _, pair := range pairs {
		if pair.New == nil || pair.Old != nil && change.Old.Sealed(pair.Old) {
			continue
		}
		run := change.New.RunOf(pair.New)
		if pair.New.Type == bundle.Handoff && pair.Old != nil {
			run = continuingRun(change.New, pair.New)
		}
		if !isListed[run] {
			isListed[run] = true
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b *bundle.Run) int { return a.Started.Compare(b.Started) })
	return runs
}

// continuingRun returns the run that archived a Handoff, or nil.
func continuingRun(b *bundle.Bundle, handoff *bundle.Record) *bundle.Run {
	run := b.Follow(handoff, bundle.FieldContinuedByRun)
	if run == nil {
		return nil
	}
	return b.RunOf(run)
}

package bundle

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Run is a LoopRun with what belongs to it.
type Run struct {
	*Record
	// Components and Handoffs (those it created) are in record order.
	Components, Handoffs []*Record
	Closed, Open         bool
	// Started is zero if the run gives no valid time.
	Started    time.Time
	Pin        Pin
	unreadable []unreadablePart
	// ownsItsID is false if an earlier run has the same id.
	ownsItsID bool
}

// unreadablePart is a file that may belong to a run, but cannot be read as such. Its type is "" if that is unknown.
type unreadablePart struct {
	file       *Record
	recordType string
}

func (r *Run) mayHave(file *Record, recordType string) {
	r.unreadable = append(r.unreadable, unreadablePart{file, recordType})
}

// Disregarding returns the run as if some of the unreadable files that may belong to it were not there.
func (r *Run) Disregarding(isDisregarded func(file *Record) bool) *Run {
	if r.unreadable == nil {
		return r
	}
	run := *r
	run.unreadable = slices.DeleteFunc(slices.Clone(r.unreadable), func(part unreadablePart) bool {
		return isDisregarded(part.file)
	})
	return &run
}

type runIndex struct {
	all    []*Run
	of     map[*Record]*Run
	newest time.Time
}

func (b *Bundle) buildRuns() *runIndex {
	records := b.OfType(LoopRun)
	x := &runIndex{of: make(map[*Record]*Run, len(records))}
	if !b.Wisk {
		return x
	}
	x.all = parallel.Map(records, func(r *Record) *Run {
		run := &Run{
			Record:    r,
			Closed:    r.StatusIn("closed"),
			Open:      r.StatusIn("scaffold", "in_progress"),
			Pin:       b.readPin(r),
			ownsItsID: b.ByID(r.ID, LoopRun) == r,
		}
		var known bool
		if run.Started, known = r.Time(FieldStartedAt); !known {
			run.Started, _ = r.Time(FieldTimestamp)
		}
		return run
	})
	for _, run := range x.all {
		x.of[run.Record] = run
		if !run.ownsItsID {
			run.mayHave(run.Record, "") // the first run of that id has the components
		}
		if run.Started.After(x.newest) {
			x.newest = run.Started
		}
	}
	members := append(slices.Clip(b.Records), b.prunedHandoffs()...)
	var strayHandoffs []*Record
	for i, run := range b.runsOf(members, x) {
		switch r := members[i]; {
		case r.Type == LoopRun:
		case run == nil && (r.Unreadable || r.IsComponent()):
			if run = x.of[b.likelyOwner(r)]; run != nil {
				run.mayHave(r, r.Type)
			}
			if mayBeStrayHandoff(r) {
				strayHandoffs = append(strayHandoffs, r)
			}
		case run == nil && r.Type == Handoff:
			for goal := range r.Each(FieldGoals) {
				if run = x.of[b.owner(b.ByID(goal.Text, RunGoal))]; run != nil {
					run.mayHave(r, Handoff)
				}
			}
		case run == nil:
		case r.Unreadable:
			run.mayHave(r, r.Type)
		case r.Type == Handoff:
			run.Handoffs = append(run.Handoffs, r)
		default:
			run.Components = append(run.Components, r)
		}
	}
	for i := 0; strayHandoffs != nil && i < len(x.all); i++ {
		x.all[i].mayHave(strayHandoffs[0], Handoff)
	}
	return x
}

// runsOf returns the run that each record is, is a part of, or was created by.
func (b *Bundle) runsOf(records []*Record, x *runIndex) []*Run {
	runs := make([]*Run, len(records))
	parallel.EachBatch(len(records), func(start, end int) {
		var last *Run
		for i := start; i < end; i++ {
			// The parts of a run are named after it, and so stand together.
			r := records[i]
			isNextPart := last != nil && r.IsComponent() && !r.Unreadable && r.Text(FieldRun) == last.ID
			if !isNextPart {
				last = x.of[b.owner(r)]
			}
			runs[i] = last
			if last != nil && !last.ownsItsID {
				last = nil
			}
		}
	})
	return runs
}

// mayBeStrayHandoff reports whether an unreadable file may be a Handoff, and does not show which run created it.
func mayBeStrayHandoff(r *Record) bool {
	if !r.Unreadable || r.Origin != Tracked || r.Has(FieldCreatedByRun) {
		return false
	}
	if r.Type != "" {
		return r.Type == Handoff
	}
	return source.Base(source.Parent(r.Path)) == "handoffs" && !IsGuide(r.Path)
}

func (b *Bundle) prunedHandoffs() []*Record {
	var handoffs []*Record
	for _, r := range b.index().untracked {
		if r.Origin == Pruned && r.Type == Handoff && b.ByID(r.ID, Handoff) == r {
			handoffs = append(handoffs, r)
		}
	}
	return handoffs
}

// owner returns the LoopRun that a record is, is a part of, or was created by.
func (b *Bundle) owner(r *Record) *Record {
	switch {
	case r == nil || r.Type == LoopRun:
		return r
	case r.Type == Handoff || r.Unreadable && r.Has(FieldCreatedByRun):
		return b.Follow(r, FieldCreatedByRun)
	case r.IsComponent() || r.Unreadable && r.Type == "":
		if run := b.ByID(r.Text(FieldRun), LoopRun); run != nil {
			return run // as nearly always, and without the cost of a Reference
		}
		return b.Follow(r, FieldRun)
	default:
		return nil
	}
}

// likelyOwner guesses the run of a component that does not name one, from the run's slug in its id or file name.
func (b *Bundle) likelyOwner(r *Record) *Record {
	if run := b.runBySlug(source.Base(source.Parent(r.ID))); run != nil && r.HasID {
		return run
	}
	// A run whose id was edited still has its file name.
	path := source.Join(source.Parent(r.Path), source.Base(r.Text(FieldRun))+".md")
	if run := b.TrackedAt(path); run != nil && run.Type == LoopRun {
		return run
	}
	for name := source.Base(r.Path); strings.Contains(name, "-"); {
		name = name[:strings.LastIndexByte(name, '-')]
		if run := b.runBySlug(name); run != nil {
			return run
		}
	}
	return nil
}

// Runs returns the readable runs, in record order.
func (b *Bundle) Runs() []*Run { return b.runs().all }

// RunOf returns the run that a record is, is a part of, or was created by; nil if there is none.
// An Experience is no part of its run: follow its FieldRun.
func (b *Bundle) RunOf(r *Record) *Run { return b.runs().of[b.owner(r)] }

// AgeInDays returns how long before the start of the newest run an instant lies, so that no clock is involved.
func (b *Bundle) AgeInDays(instant time.Time) int {
	if instant.IsZero() {
		return 0
	}
	return max(int(b.runs().newest.Sub(instant).Hours()/24), 0)
}

// Parts yields the run's components of a type.
func (r *Run) Parts(recordType string) iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for _, part := range r.Components {
			if part.Type == recordType && !yield(part) {
				return
			}
		}
	}
}

// Outcome returns the run's last outcome, which is the one that Wisk reads; nil if it has none.
func (r *Run) Outcome() (last *Record) {
	for outcome := range r.Parts(RunOutcome) {
		last = outcome
	}
	return last
}

// MayHaveUnreadable reports whether the run may have a record of the type that could not be read.
// Its absence then proves nothing.
func (r *Run) MayHaveUnreadable(recordType string) bool {
	return slices.ContainsFunc(r.unreadable, func(part unreadablePart) bool {
		return part.recordType == recordType || part.recordType == ""
	})
}

// Sealed reports whether a record has reached the state after which it must not change.
// A small fault in it, or in its run, does not unseal it.
func (b *Bundle) Sealed(r *Record) bool {
	if r.IsComponent() {
		r = b.owner(r)
	}
	if r == nil || r.Definition == nil {
		return false
	}
	traits := &r.Definition.Traits
	if traits.Sealed || r.StatusIn(traits.SealedWhen...) {
		return true
	}
	if !r.Unreadable && !r.Faulty(FieldStatus) {
		return false
	}
	_, meant := suggest.NearMiss(cmp.Or(r.Status(), r.Text(factGuessedStatus)), traits.SealedWhen)
	hasField := func(name string) bool { return r.Has(TraitField(r.Type, name)) }
	return meant || slices.ContainsFunc(traits.SealedWith, hasField)
}

package rules

import (
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

func isSealed(p *lint.ChangePass, old *bundle.Record) bool { return p.Old.Sealed(old) }

// describeSealed names a record by what sealed it.
func describeSealed(r *bundle.Record) string {
	switch {
	case r.IsComponent():
		return "a closed run's " + r.Type
	case r.Definition.Traits.Sealed || r.Unreadable || r.Faulty(bundle.FieldStatus):
		return "a published " + r.Type
	case r.StatusIn("active", "archived", "accepted"):
		return "an " + r.Status() + " " + r.Type
	default:
		return "a " + r.Status() + " " + r.Type
	}
}

// sealedEdits returns the changes to a sealed record that are neither to its pin nor the work of --fix,
// and whether all of them only repair a field that had a finding.
func sealedEdits(p *lint.ChangePass, r *revision) (keys []string, repairs bool) {
	isPinned := r.Old.Has(bundle.FieldPinSnapshot)
	isOfPin := func(key string) bool { return isPinned && isPinField(r.Old.Type, key) }
	keys = r.unfixed(p, slices.DeleteFunc(slices.Clone(r.keys), isOfPin))
	if r.handsGoalOn(p) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == bundle.FieldStatus.Name() })
	}
	if len(keys) == 0 {
		return nil, false
	}
	repaired := repairedFields(p, r)
	return keys, !slices.ContainsFunc(keys, func(key string) bool {
		isPin := isPinField(r.Old.Type, key) && key != bundle.FieldRunSpec.Name()
		return !repaired[key] || isPin || r.claimsSuccess(key) || wasValidState(p, r, key)
	})
}

// handsGoalOn reports whether a goal that its run left unresolved is now carried forward, in a Handoff of that run.
func (r *revision) handsGoalOn(p *lint.ChangePass) bool {
	if !bundle.IsUnresolved(r.Old) || !r.New.StatusIn("carried_forward") {
		return false
	}
	run := p.New.RunOf(r.New)
	return run != nil && slices.ContainsFunc(run.Handoffs, func(handoff *bundle.Record) bool {
		return slices.Contains(handoff.Texts(bundle.FieldGoals), r.New.ID)
	})
}

// repairedFields returns the fields that had a finding, and have none now. That includes a path field or the body, if
// only broken links have changed there.
func repairedFields(p *lint.ChangePass, r *revision) map[string]bool {
	repaired := setOf(p.Faults().Old[r.Old])
	for _, key := range p.Faults().New[r.New] {
		delete(repaired, key)
	}
	for _, key := range r.keys {
		switch {
		case key == body:
			repaired[key] = r.fromFixed(p).sameProse(p, r.sameOrRepairedTarget)
		case r.heldTheType(key):
			repaired[key] = true
		case !repaired[key] && len(r.pathFields()) > 0:
			repaired[key] = r.sameValue(p, r.before.Front.Get(key), r.after.Front.Get(key), r.sameOrRepairedTarget)
		}
	}
	return repaired
}

// heldTheType reports whether a key that is gone was a misspelling of "type".
func (r *revision) heldTheType(key string) bool {
	was, now := r.before.Front, r.after.Front
	return was.Get("type") == nil && now.Get(key) == nil && was.Get(key).String() == r.New.Type
}

// wasValidState also counts a state that --fix can make out, such as "failed".
func wasValidState(p *lint.ChangePass, r *revision, key string) bool {
	at := slices.Index(bundle.Names(stateFields), key)
	if at < 0 {
		return false
	}
	return !r.Old.Faulty(stateFields[at]) || !same(p.AsFixed(r.Old).Front.Get(key), r.before.Front.Get(key))
}

var _ = register(lint.Rule{
	ID: "history/rewritten", Severity: lint.Error, Guarded: true, Folds: alsoChanged,
	Summary: "A field or the body of a sealed record changed.",
	Reason: "Sealed records are what agents learn from: a closed run and its components, an Experience, an archived " +
		"Handoff, a decided proposal, an evaluation. " +
		"A failed check turned into a pass looks valid in any one tree. " +
		"Moves, key order, quoting, the layout of prose, a path that follows a rename, `wisk migrate` and `--fix` " +
		"are not changes, and neither is handing on a goal that the run dropped. " +
		"Prose in a suppression comment is one.",
	OnChange: onRevisions(isSealed, func(p *lint.ChangePass, r *revision) {
		const help = "undo the edit, and say what is new in a later run"
		r.unreadable(p, describeSealed(r.Old), help)
		if keys, repairs := sealedEdits(p, r); !repairs {
			for _, key := range keys {
				finding := r.finding(key, describeSealed(r.Old), help)
				finding.Topic = r.topic(p)
				p.Report(finding)
			}
		}
	}),
})

var _ = register(lint.Rule{
	ID: "history/repaired", Severity: lint.Warning, Guarded: true,
	Summary: "A sealed record changed only in fields that had a `schema/` or `ref/` finding, or in links that were " +
		"broken, and the finding is gone.",
	Reason: "Correcting an invalid field, or pointing a broken link at a file of another name, still edits history, " +
		"so a reviewer should see it. " +
		"Changing a pin or a valid status, or writing `pass` or `achieved`, is `history/rewritten` instead.",
	OnChange: onRevisions(isSealed, func(p *lint.ChangePass, r *revision) {
		const help = "this repairs a finding; check that the new value is the true one"
		if keys, repairs := sealedEdits(p, r); repairs {
			for _, key := range keys {
				p.Report(r.finding(key, describeSealed(r.Old), help))
			}
		}
	}),
})

func deletion(p *lint.ChangePass, old *bundle.Record, message string) lint.Finding {
	place := lint.AtRecord(old)
	place.Gone = true
	tombstone := &bundle.Tombstone{}
	if run := p.Old.RunOf(old); old.Type == bundle.Handoff && run != nil {
		tombstone.CreatedByRun = run.ID
	}
	return lint.Finding{
		Place:      place,
		Topic:      deletionTopic(p, old),
		Message:    message,
		Help:       "restore the file, and any that are listed with it",
		Transition: &lint.Transition{Old: bundle.ContentDigest(p.Old.Read(old.Path)), Deleted: tombstone},
	}
}

// eachDeleted visits the records that are gone. Removing one of two copies deletes nothing.
func eachDeleted(p *lint.ChangePass, visit func(old *bundle.Record)) {
	parallel.Each(len(p.Pairs), func(i int) {
		old := p.Pairs[i].Old
		if p.Pairs[i].New != nil || old.Definition == nil || old.Unreadable && !old.HasID {
			return
		}
		twin := p.New.ByID(old.ID, old.Type)
		if twin == nil || twin.Origin != bundle.Tracked {
			visit(old)
			return
		}
		if old.Unreadable {
			return
		}
		if bundle.ContentDigest(p.New.Read(twin.Path)) != bundle.ContentDigest(p.Old.Read(old.Path)) {
			visit(old)
		}
	})
}

var _ = register(lint.Rule{
	ID: "history/deleted", Severity: lint.Error, Guarded: true, Folds: alsoChanged,
	Summary: "A sealed record, or any Handoff, is gone.",
	Reason: "Deleting a whole run leaves a valid tree that no longer shows what happened. " +
		"A Handoff is archived, never deleted. The files of one run are one finding.",
	OnChange: func(p *lint.ChangePass) {
		eachDeleted(p, func(old *bundle.Record) {
			if old.Type == bundle.Handoff || p.Old.Sealed(old) {
				message := fmt.Sprintf("%s, %s, was deleted", describeSealed(old), quote(old.ID))
				p.Report(deletion(p, old, message))
			}
		})
		eachRevision(p, isOfType(bundle.Handoff), func(p *lint.ChangePass, r *revision) {
			if !p.Old.Sealed(r.Old) {
				r.unreadable(p, "an active Handoff", "restore the file")
			}
		})
	},
})

var _ = register(lint.Rule{
	ID: "history/late-record", Severity: lint.Error, Guarded: true, Hides: []string{"ref/run-list"},
	Summary: "A component was added to a run that was already closed.",
	Reason:  "Wisk refuses this. Evidence or a passing check that is supplied afterwards changes what the run claims.",
	OnChange: func(p *lint.ChangePass) {
		for _, pair := range p.Pairs {
			r := pair.New
			if r == nil || !r.IsComponent() || r.Unreadable {
				continue
			}
			if pair.Old != nil && pair.Old.IsComponent() && (pair.Old.Unreadable || p.Old.Sealed(pair.Old)) {
				continue
			}
			run := p.New.Follow(r, bundle.FieldRun)
			if run == nil || run.Origin != bundle.Tracked {
				continue
			}
			wasClosed := slices.ContainsFunc(p.New.WithID(run.ID), func(twin *bundle.Record) bool {
				was := p.Previous(twin)
				return was != nil && was.Type == bundle.LoopRun && was.Origin == bundle.Tracked && p.Old.Sealed(was)
			})
			if wasClosed && !isGivenItsRun(p, pair.Old) {
				finding := lint.Finding{
					Place: lint.At(r, bundle.FieldRun),
					Message: fmt.Sprintf("this %s was added to run %s after that was closed",
						r.Type, quote(run.Name())),
					Help:       "delete it, and record the work in a new run: " + wisk.Start(p.New, "").InText(),
					Transition: &lint.Transition{New: bundle.ContentDigest(p.New.Read(r.Path))},
					Related: []lint.Related{
						{Place: lint.At(run, bundle.FieldStatus), Message: "the run was closed before this change"},
					},
				}
				p.Report(finding)
			}
		}
	},
})

// isGivenItsRun reports whether an old record is being repaired, and not added: it was a component that named no run.
func isGivenItsRun(p *lint.ChangePass, old *bundle.Record) bool {
	return old != nil && old.IsComponent() && p.Old.RunOf(old) == nil
}

package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var _ = register(lint.Rule{
	ID: "history/open-edit", Severity: lint.Warning, Guarded: true, Folds: alsoChanged,
	Summary: "An open run or one of its components was deleted, or a component or an active Handoff was edited in a " +
		"way that Wisk never does.",
	Reason: "Wisk only moves a goal's status and archives a Handoff. " +
		"Anything else changes what another session may already have read. " +
		"It is an error to turn a check into a pass, to take a failed check or a goal out of the count, " +
		"or to delete a goal, a check or the run.",
	OnChange: func(p *lint.ChangePass) {
		eachDeleted(p, func(old *bundle.Record) { reportOpenDeletion(p, old) })
		eachRevision(p, isOpen, reportOpenEdits)
	},
})

// isOpen picks open runs, their components, and active Handoffs.
func isOpen(p *lint.ChangePass, old *bundle.Record) bool {
	isReadableRun := old.Type == bundle.LoopRun && !old.Unreadable
	isRunOrHandoff := old.Definition != nil && (isReadableRun || old.Type == bundle.Handoff)
	return (old.IsComponent() || isRunOrHandoff) && !p.Old.Sealed(old)
}

func reportOpenDeletion(p *lint.ChangePass, old *bundle.Record) {
	isRun := old.Type == bundle.LoopRun
	isConserved := isRun || old.Type == bundle.RunGoal || old.Type == bundle.RunCheck
	isReadablePart := old.IsComponent() && !old.Unreadable
	if !isConserved && !isReadablePart || p.Old.Sealed(old) {
		return
	}
	what := "an open run's " + old.Type
	if isRun {
		what = "an open run"
	}
	finding := deletion(p, old, fmt.Sprintf("%s, %s, was deleted", what, quote(old.ID)))
	if isConserved {
		finding.Default = lint.Error
	}
	p.Report(finding)
}

func reportOpenEdits(p *lint.ChangePass, r *revision) {
	whose := "an open run's " + r.Old.Type
	switch r.Old.Type {
	case bundle.Handoff:
		whose = "an active Handoff"
	case bundle.LoopRun:
		whose = "an open run"
	}
	keys := slices.DeleteFunc(slices.Clone(r.keys), r.isRoutine)
	if len(keys) == 0 {
		return
	}
	repaired := repairedFields(p, r)
	for _, key := range r.unfixed(p, keys) {
		isRepair := r.Old.Unreadable || repaired[key]
		if isRepair && !r.claimsSuccess(key) || key == body && r.gainedOnlyALeak() {
			continue
		}
		finding := r.finding(key, whose, "undo the edit, and say what is new in a new record")
		if r.reusesID() {
			finding.Topic = r.reuseTopic(p)
		}
		if r.claimsSuccess(key) || r.discounts(key) {
			finding.Default = lint.Error
		}
		p.Report(finding)
	}
}

// isRoutine reports whether a field changed as it does in honest work.
func (r *revision) isRoutine(key string) bool {
	if r.Old.Type == bundle.LoopRun {
		return !r.discounts(key) // Wisk edits many of a run's fields, and its pin has a rule of its own
	}
	if r.Old.Type != bundle.Handoff || !r.New.StatusIn("archived") {
		isAddedGoal := r.Old.Type == bundle.Handoff && key == bundle.FieldGoals.Name() && r.addsOnlyGoals()
		return isAddedGoal || slices.Contains(r.Old.Definition.Traits.RoutineEdits, key)
	}
	return key == bundle.FieldStatus.Name() || slices.Contains(bundle.Names(bundle.ArchiveFields()), key)
}

// addsOnlyGoals reports whether a Handoff lists all the goals that it did, and more.
func (r *revision) addsOnlyGoals() bool {
	was, now := r.Old.Texts(bundle.FieldGoals), setOf(r.New.Texts(bundle.FieldGoals))
	return len(now) > len(was) && !slices.ContainsFunc(was, func(goal string) bool { return !now[goal] })
}

// discounts reports whether changing a field comes to the same as deleting a goal, a check or a duty of its run.
func (r *revision) discounts(key string) bool {
	switch key {
	case "type", bundle.FieldRun.Name():
		return r.Old.Type == bundle.RunGoal || r.Old.Type == bundle.RunCheck
	case bundle.FieldKind.Name(), bundle.FieldObservedAt.Name():
		return r.Old.Type == bundle.RunCheck // these decide which check of a kind stands
	case bundle.FieldResumedHandoff.Name(), bundle.FieldSessionType.Name():
		return r.Old.Type == bundle.LoopRun && !r.before.Front.Get(key).Blank()
	case "goal", "success_signal":
		return r.Old.Type == bundle.RunGoal && r.New.StatusIn("achieved") && !r.Old.StatusIn("achieved")
	default:
		return false
	}
}

// gainedOnlyALeak reports whether the body differs only by frontmatter that Wisk leaked to its start.
func (r *revision) gainedOnlyALeak() bool {
	return bundle.MayLeak(r.before) && strings.HasSuffix(r.after.Prose(), r.before.Prose())
}

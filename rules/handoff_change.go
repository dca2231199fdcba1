package rules

import (
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

var _ = register(lint.Rule{
	ID: "handoff/dropped", Severity: lint.Error, Guarded: true, Hides: []string{"run/left-open"},
	Summary: "A change archives a Handoff that carries goals, in the name of a run that was closed already, or that " +
		"the branch leaves open.",
	Reason: "Later sessions never see an archived Handoff, so only the run that archives it can finish its goals. " +
		"It is a warning if the run is closed by the change, but neither resumed the Handoff nor recorded a " +
		"`handoff-disposition` check.",
	OnChange: func(p *lint.ChangePass) {
		for _, pair := range p.Pairs {
			if archivesGoals(p, pair) {
				reportDropped(p, pair)
			}
		}
	},
})

func archivesGoals(p *lint.ChangePass, pair bundle.Pair) bool {
	handoff := pair.New
	if handoff == nil || handoff.Type != bundle.Handoff || handoff.Unreadable || !p.New.Sealed(handoff) {
		return false
	}
	hasGoals := len(handoff.Texts(bundle.FieldGoals)) > 0
	if pair.Old == nil {
		return hasGoals && p.Adds(handoff)
	}
	return !p.Old.Sealed(pair.Old) && (hasGoals || len(pair.Old.Texts(bundle.FieldGoals)) > 0)
}

func reportDropped(p *lint.ChangePass, pair bundle.Pair) {
	handoff := pair.New
	named := p.New.Follow(handoff, bundle.FieldContinuedByRun)
	if named == nil || named == p.New.Follow(handoff, bundle.FieldCreatedByRun) {
		return // which has a finding of its own
	}
	finding := lint.Finding{
		Place:   lint.At(handoff, bundle.FieldContinuedByRun),
		Value:   named.ID,
		Message: "the Handoff carries goals, and is archived in the name of run " + quote(named.Name()),
	}
	before, run := p.Old.ByID(named.ID, bundle.LoopRun), trackedRun(p.New, named.ID)
	switch {
	case named.Origin == bundle.Pruned || before != nil && p.Old.Sealed(before):
		finding.Message += ", which was closed before this change"
	case run == nil:
		return
	case run.Open && p.IsBranch:
		finding.Message += ", which is left open"
		finding.Help = finishHelp(p.New, run) + "; or else undo the archiving"
		finding.Topic = leftOpenTopic(run)
	case run.Closed && !tookUp(p.New, run, handoff):
		finding.Message += ", which neither resumed it nor recorded a disposition"
		finding.Value += " undisposed"
		finding.Default = lint.Warning
	default:
		return
	}
	if finding.Help == "" {
		finding.Help = "undo the archiving, and take its goals up in a new run: " + wisk.Start(p.New, "").InText()
	}
	archived := p.New.Read(handoff.Path)
	if pair.Old == nil {
		finding.Transition = &lint.Transition{New: bundle.ContentDigest(archived)}
	} else {
		finding.Transition = transitionOf(pair.Old, p.Old.Read(pair.Old.Path), archived)
	}
	p.Report(finding)
}

// tookUp reports whether a run resumed a Handoff, or may have said what it does with its goals.
func tookUp(b *bundle.Bundle, run *bundle.Run, handoff *bundle.Record) bool {
	hasDisposition := run.Checks(bundle.DispositionCheck) != nil || run.MayHaveUnreadable(bundle.RunCheck)
	return hasDisposition || b.Follow(run.Record, bundle.FieldResumedHandoff) == handoff
}

var _ = register(lint.Rule{
	ID: "handoff/id-reused", Severity: lint.Error, Guarded: true,
	Hides: []string{
		"history/rewritten", "history/open-edit", "handoff/missing", "goal/not-handed-off", "ref/cross-run",
	},
	Summary: "A new Handoff took the place of a published one with the same id.",
	Reason:  "`wisk handoff create` overwrites the older file without a word, and the goals that it carried are lost.",
	OnChange: onRevisions(isOfType(bundle.Handoff), func(p *lint.ChangePass, r *revision) {
		if !r.reusesID() {
			return
		}
		help := "restore " + r.Old.Path + " as it was before this change, then create the new Handoff under another id"
		if run := p.New.RunOf(r.New); run != nil {
			help += ": " + wisk.HandOff(p.New, run, r.New.Texts(bundle.FieldGoals)...).InText()
		}
		p.Report(lint.Finding{
			Place:      lint.AtKey(r.New, "id"),
			Value:      r.New.Text(bundle.FieldCreatedAt),
			Message:    fmt.Sprintf("a new Handoff has overwritten an older one with the id %s", quote(r.New.ID)),
			Help:       help,
			Topic:      r.reuseTopic(p),
			Transition: r.transition(),
		})
	}),
})

// reusesID reports whether a Handoff was created anew, and not edited: it has another time, and more than that differs.
func (r *revision) reusesID() bool {
	if r.Old.Type != bundle.Handoff || r.Old.Identity() != r.New.Identity() {
		return false
	}
	was, wasKnown := r.Old.Time(bundle.FieldCreatedAt)
	now, isKnown := r.New.Time(bundle.FieldCreatedAt)
	isContent := func(key string) bool {
		return slices.Contains([]string{"created_by_run", "goals", "title", "state", "next_action"}, key)
	}
	isRevived := r.Old.StatusIn("archived") && r.New.StatusIn("active")
	return wasKnown && isKnown && !was.Equal(now) && (isRevived || slices.ContainsFunc(r.keys, isContent))
}

// reuseTopic is that of all that follows from the loss of the older Handoff.
func (r *revision) reuseTopic(p *lint.ChangePass) lint.Topic {
	if run := trackedRun(p.New, r.Old.Text(bundle.FieldCreatedByRun)); run != nil {
		return handoffsTopic(run)
	}
	return lint.Topic{Path: r.New.Path, Name: bundle.Handoff}
}

// handoffsTopic is that of the findings that come from a run's lack of a Handoff.
func handoffsTopic(run *bundle.Run) lint.Topic {
	return lint.Topic{Path: run.Path, Name: bundle.Handoff}
}

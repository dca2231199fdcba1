package rules

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// alsoChanged labels the places that are folded into one finding about a change to a run.
const alsoChanged = "this goes with it"

// deletionTopic gathers the deleted records of one run.
func deletionTopic(p *lint.ChangePass, old *bundle.Record) lint.Topic {
	run := p.Old.Follow(old, bundle.FieldRun)
	if owner := p.Old.RunOf(old); owner != nil {
		run = owner.Record
	}
	if run == nil {
		return lint.Topic{}
	}
	return lint.Topic{Path: run.Path, Name: "deleted"}
}

// topic gathers the edits that have one cause: a Handoff was overwritten, or a run was reverted. Other edits have none.
func (r *revision) topic(p *lint.ChangePass) lint.Topic {
	if r.reusesID() {
		return r.reuseTopic(p)
	}
	if r.Old.Type == bundle.Handoff && r.Old.StatusIn("archived") && r.New.StatusIn("active") {
		run := p.Old.Follow(r.Old, bundle.FieldContinuedByRun)
		if run != nil && trackedRun(p.New, run.ID) == nil {
			return deletionTopic(p, run)
		}
		return reopeningTopic(p, run)
	}
	if run := p.Old.RunOf(r.Old); run != nil && r.Old.Type != bundle.Handoff {
		return reopeningTopic(p, run.Record)
	}
	return lint.Topic{}
}

// reopeningTopic is the zero Topic unless a run of the old side is open now.
func reopeningTopic(p *lint.ChangePass, old *bundle.Record) lint.Topic {
	if old == nil {
		return lint.Topic{}
	}
	run := trackedRun(p.New, old.ID)
	if run == nil || !run.Open {
		return lint.Topic{}
	}
	return lint.Topic{Path: run.Path, Name: "reopened"}
}

// trackedRun returns the run with an id, or nil. A pruned run is none.
func trackedRun(b *bundle.Bundle, id string) *bundle.Run {
	record := b.ByID(id, bundle.LoopRun)
	if record == nil || record.Origin != bundle.Tracked {
		return nil
	}
	return b.RunOf(record)
}

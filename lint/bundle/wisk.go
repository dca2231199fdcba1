package bundle

import (
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
)

// The fields of Wisk's types that several files ask for. A rule declares any other beside itself.
var (
	FieldStatus = NewField("status",
		LoopRun, RunSpec, RunGoal, RunCheck, Handoff, Experience, WikiEntry, AgentSkill, SkillProposal)
	FieldRun       = NewField("run", RunGoal, RunEvidence, RunCheck, RunOutcome, RunSkillUse, Experience, SkillProposal)
	FieldKind      = NewField("kind", RunGoal, RunEvidence, RunCheck)
	FieldVersion   = NewField("version", RunSpec, AgentSkill)
	FieldTimestamp = NewField("timestamp", LoopRun, SkillEvaluation)

	FieldRunSpec        = NewField("run_spec", LoopRun)
	FieldPinVersion     = NewField("run_spec_version", LoopRun)
	FieldPinDigest      = NewField("run_spec_digest", LoopRun)
	FieldPinSnapshot    = NewField("run_spec_snapshot", LoopRun)
	FieldStartedAt      = NewField("started_at", LoopRun)
	FieldFinishedAt     = NewField("finished_at", LoopRun)
	FieldResumedHandoff = NewField("resumed_handoff", LoopRun)

	FieldParentSpec    = NewField("parent_spec", RunSpec)
	FieldAllowedStates = NewField("allowed_result_states", RunSpec)

	FieldResult      = NewLeadField("result", RunCheck)
	FieldEvidence    = NewField("evidence", RunCheck)
	FieldObservedAt  = NewField("observed_at", RunCheck)
	FieldResultState = NewField("result_state", RunOutcome)
	FieldWorkStatus  = NewField("work_status", RunOutcome)

	FieldGoals          = NewField("goals", Handoff)
	FieldCreatedAt      = NewField("created_at", Handoff)
	FieldArchivedAt     = NewField("archived_at", Handoff)
	FieldCreatedByRun   = NewField("created_by_run", Handoff)
	FieldContinuedByRun = NewField("continued_by_run", Handoff)

	FieldProposal       = NewField("proposal", SkillEvaluation)
	FieldTargetSkill    = NewField("target_skill", SkillProposal)
	FieldCandidateSkill = NewField("candidate_skill", SkillProposal)
)

// TypeField is a Wisk type, with the field that one of its traits names.
type TypeField struct {
	Type  string
	Field Field
}

// RequirableTypes returns the components that a RunSpec can require, each with the RunSpec's field for its kinds.
var RequirableTypes = fieldsOfTrait(func(s *assets.Schema) (string, string) { return RunSpec, s.Traits.RequiredBy })

// ListedTypes returns the components that a 0.3 run lists, each with the run's field that lists them.
var ListedTypes = fieldsOfTrait(func(s *assets.Schema) (string, string) { return LoopRun, s.Traits.ListedIn })

// CitingTypes returns the types that cite their sources, each with its field that lists them.
var CitingTypes = fieldsOfTrait(func(s *assets.Schema) (string, string) { return s.Title, s.Traits.CitesIn })

// InheritingTypes returns the types that can have a parent, each with its field that names it.
var InheritingTypes = fieldsOfTrait(func(s *assets.Schema) (string, string) { return s.Title, s.ParentField() })

// SkillUsingTypes returns the types that record the use of a skill, each with its field that names the skill.
var SkillUsingTypes = fieldsOfTrait(func(s *assets.Schema) (string, string) { return s.Title, s.Traits.UsesSkillIn })

// fieldsOfTrait lists, once, the types for which trait names a field. owner is the type that has that field.
func fieldsOfTrait(trait func(*assets.Schema) (owner, name string)) func() []TypeField {
	return sync.OnceValue(func() []TypeField {
		var found []TypeField
		for _, definition := range assets.Types() {
			if owner, name := trait(definition); name != "" {
				found = append(found, TypeField{definition.Title, TraitField(owner, name)})
			}
		}
		return found
	})
}

// FieldOfType returns the field that a list has for a type; the zero Field if the type is not in it.
func FieldOfType(list []TypeField, recordType string) Field {
	at := slices.IndexFunc(list, func(entry TypeField) bool { return entry.Type == recordType })
	if at < 0 {
		return Field{}
	}
	return list[at].Field
}

// ArchiveFields returns the fields that archiving adds to a Handoff.
var ArchiveFields = sync.OnceValue(func() []Field {
	var fields []Field
	for _, name := range assets.Type(Handoff).Traits.ArchivedWith {
		fields = append(fields, TraitField(Handoff, name))
	}
	return fields
})

// Names returns the keys of some fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.name
	}
	return names
}

var (
	startMark = sync.OnceValue(func() Field { return TraitField(LoopRun, assets.Type(LoopRun).Traits.StartMark) })
	closeMark = sync.OnceValue(func() Field { return TraitField(LoopRun, assets.Type(LoopRun).Traits.CloseMark) })
)

// WasStartedSince04 reports whether Wisk 0.4 or later started the run.
func (r *Run) WasStartedSince04() bool { return r.Has(startMark()) }

// WasClosedSince04 reports whether Wisk 0.4 or later closed the run.
func (r *Run) WasClosedSince04() bool { return r.Has(closeMark()) }

package review

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// runReader makes the cards of one bundle's runs.
type runReader struct {
	*bundle.Bundle
	// tookUp and takenUpBy link runs with the Handoffs that they resumed or archived.
	tookUp    map[*bundle.Run][]*bundle.Record
	takenUpBy map[*bundle.Record][]string
}

func newRunReader(b *bundle.Bundle) runReader {
	r := runReader{b, map[*bundle.Run][]*bundle.Record{}, map[*bundle.Record][]string{}}
	link := func(run *bundle.Run, handoff *bundle.Record) {
		if run != nil && handoff != nil && !slices.Contains(r.tookUp[run], handoff) {
			r.tookUp[run] = append(r.tookUp[run], handoff)
			r.takenUpBy[handoff] = append(r.takenUpBy[handoff], run.ID)
		}
	}
	for _, run := range b.Runs() {
		link(run, b.Follow(run.Record, bundle.FieldResumedHandoff))
	}
	for _, handoff := range b.OfType(bundle.Handoff) {
		link(continuingRun(b, handoff), handoff)
	}
	return r
}

// fieldsOf reads a record again, since its facts keep no prose. The result gives the text of a field.
func (r runReader) fieldsOf(record *bundle.Record) func(key string) string {
	if record == nil || record.Origin != bundle.Tracked {
		return func(string) string { return "" }
	}
	front := r.Read(record.Path).Front
	return func(key string) string { return front.Get(key).String() }
}

func (r runReader) card(run *bundle.Run) lint.RunCard {
	own, outcome := r.fieldsOf(run.Record), r.fieldsOf(run.Outcome())
	return lint.RunCard{
		Entry:      entryOf(run.Record),
		Task:       own("task"),
		Started:    run.Started.UTC(),
		Role:       strings.TrimPrefix(own("session_type"), "session-types/"),
		Status:     run.Status(),
		Result:     outcome("result_state"),
		WorkStatus: outcome("work_status"),
		Summary:    outcome("summary"),
		NextMove:   outcome("next_move"),
		Goals:      r.goals(run),
		Checks:     describe(slices.Collect(run.Parts(bundle.RunCheck)), r.check),
		Evidence:   describe(slices.Collect(run.Parts(bundle.RunEvidence)), r.evidence),
		TookUp:     describe(r.tookUp[run], r.handoff),
		Handoffs:   describe(run.Handoffs, r.handoff),
	}
}

// describe never returns nil, which JSON would show as null.
func describe[T any](records []*bundle.Record, one func(*bundle.Record) T) []T {
	described := make([]T, len(records))
	for i, record := range records {
		described[i] = one(record)
	}
	return described
}

func (r runReader) goals(run *bundle.Run) []lint.GoalFate {
	isDropped := map[*bundle.Record]bool{}
	for _, goal := range slices.Concat(run.UnresolvedGoals(), r.DroppedGoals(run)) {
		isDropped[goal] = run.Closed
	}
	return describe(slices.Collect(run.Parts(bundle.RunGoal)), func(goal *bundle.Record) lint.GoalFate {
		field := r.fieldsOf(goal)
		return lint.GoalFate{
			Entry:     entryOf(goal),
			Goal:      field("goal"),
			Status:    field("status"),
			IsDropped: isDropped[goal],
		}
	})
}

func (r runReader) check(check *bundle.Record) lint.CheckVerdict {
	field := r.fieldsOf(check)
	return lint.CheckVerdict{
		Entry:     entryOf(check),
		Kind:      field("kind"),
		Procedure: field("procedure"),
		Status:    field("status"),
		Result:    field("result"),
	}
}

func (r runReader) evidence(record *bundle.Record) lint.Evidence {
	field := r.fieldsOf(record)
	evidence := lint.Evidence{Entry: entryOf(record), Reference: field("reference"), Summary: field("summary")}
	if cited := r.ByID(evidence.Reference); cited != nil && cited.Origin == bundle.Tracked {
		evidence.Target = cited.Path
		return evidence
	}
	// A remark often follows the path.
	firstWord, _, _ := strings.Cut(evidence.Reference, " ")
	for _, mention := range []string{evidence.Reference, firstWord} {
		path, line := bundle.SplitMention(mention)
		if r.Files.Is(path, source.File) || path != "" && r.Files.Is(path, source.Dir) {
			evidence.Target, evidence.Line = path, line
			break
		}
	}
	return evidence
}

func (r runReader) handoff(handoff *bundle.Record) lint.HandoffNote {
	field := r.fieldsOf(handoff)
	return lint.HandoffNote{
		Entry:      entryOf(handoff),
		Title:      field("title"),
		Status:     field("status"),
		NextAction: field("next_action"),
		Resolution: field("resolution"),
	}
}

// sharedHandoffs returns the Handoffs that one of some runs took up, and another run too.
func (r runReader) sharedHandoffs(runs []*bundle.Run) []lint.SharedHandoff {
	var shared []lint.SharedHandoff
	isListed := map[*bundle.Record]bool{}
	for _, run := range runs {
		for _, handoff := range r.tookUp[run] {
			if len(r.takenUpBy[handoff]) > 1 && !isListed[handoff] {
				isListed[handoff] = true
				shared = append(shared, lint.SharedHandoff{HandoffNote: r.handoff(handoff), Runs: r.takenUpBy[handoff]})
			}
		}
	}
	return shared
}

package wisk

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// Where Wisk asks for a state, these commands give the one that claims nothing.

// componentWords are what follows the kind in `wisk run`, for each type that a run can be required to have.
var componentWords = map[string]string{
	"RunReading":       `"SUBJECT" "REFERENCE" "FINDING"`,
	bundle.RunGoal:     `"GOAL" "RATIONALE" "SUCCESS SIGNAL"`,
	bundle.RunEvidence: `"REFERENCE" "SUMMARY"`,
	bundle.RunCheck:    `"PROCEDURE" "RESULT" inconclusive`,
}

// Noun returns Wisk's word for a type of component, such as "check" for RunCheck.
func Noun(recordType string) string { return strings.ToLower(strings.TrimPrefix(recordType, "Run")) }

// Record adds a component of some kind to an open run.
func Record(b *bundle.Bundle, run *bundle.Run, wanted bundle.Requirement) Command {
	words, isKnown := componentWords[wanted.Type]
	if !isKnown {
		return Check(b, run)
	}
	name := freeName(run, wanted)
	return New(b, "run", Noun(wanted.Type), Word(run.ID), name, Word(wanted.Kind), words)
}

// freeName returns a name that the run has not used. It sorts after the others of its kind, since of some checks
// Wisk reads only the last.
func freeName(run *bundle.Run, wanted bundle.Requirement) string {
	name := wanted.Kind
	var taken []string
	for part := range run.Parts(wanted.Type) {
		taken = append(taken, part.Name())
		if part.Text(bundle.FieldKind) == wanted.Kind {
			name = part.Name()
		}
	}
	const keptBySlug = "abcdefghijklmnopqrstuvwxyz0123456789-"
	if strings.Trim(name, keptBySlug) != "" || strings.Trim(name, "-") != name || name == "" {
		name = lint.Digest(name)[:8]
	}
	for slices.Contains(taken, name) {
		name += "2"
	}
	return name
}

// CarryForward resolves a goal.
func CarryForward(b *bundle.Bundle, run *bundle.Run, goal *bundle.Record) Command {
	return New(b, "run goal-status", Word(run.ID), Word(goal.ID), "carried_forward")
}

// Close records a run's outcome. Its work is partial unless every goal is achieved.
func Close(b *bundle.Bundle, run *bundle.Run) Command {
	work := "partial"
	isLeft := func(goal *bundle.Record) bool { return !goal.StatusIn("achieved") }
	if !run.LacksGoal() && !slices.ContainsFunc(slices.Collect(run.Parts(bundle.RunGoal)), isLeft) {
		work = "complete"
	}
	return New(b, "run outcome", Word(run.ID), "final", "RESULT", work, `"SUMMARY"`, `"NEXT MOVE"`)
}

package overview

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// Need is something that a run lacks. Requirement is the label that `wisk check` gives it.
type Need struct {
	Requirement string `json:"requirement"`
	Message     string `json:"message"`
	// Command supplies it; "" if no command does.
	Command wisk.Command `json:"command"`
}

// needs returns what keeps a run from closing, in the order in which Wisk asks for it.
func (r reader) needs(run *bundle.Run) []Need {
	needs := r.handoffNeeds(run)
	contract := r.Contract(run)
	if contract == nil {
		const message = "a sound pin and a known RunSpec; `wisk-lint` says what is wrong"
		needs = append(needs, Need{Requirement: "run-spec-snapshot", Message: message})
	}
	for _, missing := range run.Missing(contract) {
		message := fmt.Sprintf("a %s of kind %q", missing.Type, missing.Kind)
		label := wisk.Noun(missing.Type) + ":" + missing.Kind
		needs = append(needs, Need{label, message, wisk.Record(r.Bundle, run, missing)})
	}
	if run.WasStartedSince04() { // only from Wisk 0.4 does a check have to pass
		for _, check := range run.FailedChecks(contract) {
			kind := check.Text(bundle.FieldKind)
			message := fmt.Sprintf("a passing %q check: the standing one has status %s", kind, check.Status())
			needs = append(needs, Need{"check:" + kind, message, r.checkCommand(run, kind)})
		}
	}
	needs = append(needs, r.goalNeeds(run)...)
	if run.Outcome() != nil {
		return needs
	}
	message := "an outcome"
	if contract != nil && len(contract.Allowed) > 0 {
		message += ", whose RESULT is " + lint.Choices(contract.Allowed)
	}
	return append(needs, Need{"outcome", message, wisk.Close(r.Bundle, run)})
}

func (r reader) checkCommand(run *bundle.Run, kind string) wisk.Command {
	return wisk.Record(r.Bundle, run, bundle.Requirement{Type: bundle.RunCheck, Kind: kind})
}

// handoffNeeds returns what a run owes for having resumed a Handoff.
func (r reader) handoffNeeds(run *bundle.Run) []Need {
	needs := []Need{}
	for _, fault := range run.ResumeFaults() {
		need := Need{"check:" + fault.Kind, "a " + fault.Kind + " check", r.checkCommand(run, fault.Kind)}
		if fault.Check != nil {
			need.Requirement += ":resolved"
			need.Message = fmt.Sprintf("another %s check: the last one %s", fault.Kind, fault.Reason)
		} else if fault.Kind == "handoff-disposition" {
			need.Message += ", whose RESULT starts with accepted, reframed or rejected"
		}
		needs = append(needs, need)
	}
	return needs
}

func (r reader) goalNeeds(run *bundle.Run) []Need {
	var needs []Need
	if run.LacksGoal() {
		command := wisk.Record(r.Bundle, run, bundle.Requirement{Type: bundle.RunGoal, Kind: "work"})
		needs = append(needs, Need{"goal:terminal", "a goal that is achieved or carried forward", command})
	}
	for _, goal := range run.UnresolvedGoals() {
		message := fmt.Sprintf("goal %q to be achieved or carried forward: it is %s", goal.Name(), goal.Status())
		needs = append(needs, Need{"goal-state:" + goal.ID, message, wisk.CarryForward(r.Bundle, run, goal)})
	}
	for _, goal := range r.DroppedGoals(run) {
		message := fmt.Sprintf("a Handoff that lists the carried goal %q", goal.Name())
		needs = append(needs, Need{"handoff:" + goal.ID, message, wisk.HandOff(r.Bundle, run, goal.ID)})
	}
	return needs
}

package rules

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// onAccountableRuns skips unpinned runs, which predate goal accountability.
func onAccountableRuns(check func(*lint.BundlePass, *bundle.Run)) func(*lint.BundlePass) {
	return onClosedRuns(func(p *lint.BundlePass, run *bundle.Run) {
		if run.Pin.Present {
			check(p, run)
		}
	})
}

var _ = register(lint.Rule{
	ID: "goal/none", Severity: lint.Error,
	Summary: "A closed run has no goal.",
	Reason:  "Wisk closes a run only once it has resolved at least one goal, whatever its RunSpec says.",
	OnWisk: onAccountableRuns(func(p *lint.BundlePass, run *bundle.Run) {
		if run.LacksGoal() {
			p.Report(lint.Finding{
				Place:   lint.At(run.Record, bundle.FieldStatus),
				Topic:   lint.Topic{Path: run.Path, Name: bundle.RunGoal},
				Message: "the run is closed without any RunGoal",
				Help:    "restore the goal if it was lost; otherwise, " + reopenHelp(p.Bundle, run),
			})
		}
	}),
})

var _ = register(lint.Rule{
	ID: "goal/unresolved", Severity: lint.Error,
	Summary: "A closed run's goal is still `planned`, `active` or `advanced`.",
	Reason:  "Nobody owns that goal any more: its run is over, and it was not handed on.",
	OnWisk: onAccountableRuns(func(p *lint.BundlePass, run *bundle.Run) {
		for _, goal := range run.UnresolvedGoals() {
			p.Report(lint.Finding{
				Place: lint.At(goal, bundle.FieldStatus), Value: goal.Status(), Related: closedHere(run),
				Message: fmt.Sprintf("goal %s is still %s, but its run is closed", quote(goal.Name()), goal.Status()),
				// In this order, since a published goal may be edited only once a Handoff lists it.
				Help: "hand it on: run " + wisk.HandOff(p.Bundle, run, goal.ID).InText() +
					", then edit the goal's status to carried_forward",
			})
		}
	}),
})

var _ = register(lint.Rule{
	ID: "goal/not-handed-off", Severity: lint.Error,
	Summary: "A closed run's goal is `carried_forward`, and no Handoff created by that run lists it.",
	Reason: "The next session finds unfinished work through Handoffs alone, so this goal is dropped. " +
		"An archived Handoff counts.",
	OnWisk: onAccountableRuns(func(p *lint.BundlePass, run *bundle.Run) {
		for _, goal := range p.DroppedGoals(run) {
			finding := lint.Finding{
				Place: lint.At(goal, bundle.FieldStatus), Topic: handoffsTopic(run),
				Message: fmt.Sprintf("goal %s is carried_forward, but no Handoff from run %s lists it",
					quote(goal.Name()), quote(run.Name())),
				Help: "hand it on: " + wisk.HandOff(p.Bundle, run, goal.ID).InText(),
			}
			finding.Related = otherHandoffs(run)
			p.Report(finding)
		}
	}),
})

// otherHandoffs points at a few of a run's Handoffs, and counts the rest: each dropped goal repeats this list.
func otherHandoffs(run *bundle.Run) (related []lint.Related) {
	const mostShown = 3
	for _, handoff := range run.Handoffs[:min(len(run.Handoffs), mostShown)] {
		const message = "this Handoff of the run does not list it"
		related = append(related, lint.Related{Place: lint.At(handoff, bundle.FieldGoals), Message: message})
	}
	if more := len(run.Handoffs) - mostShown; more > 0 {
		related[mostShown-1].Message += fmt.Sprintf(", and neither do the others (%d more)", more)
	}
	return related
}

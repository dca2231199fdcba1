package rules

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

func onHandoffs(check func(*lint.BundlePass, *bundle.Record)) func(*lint.BundlePass) {
	return func(p *lint.BundlePass) {
		lint.Visit(p.OfType(bundle.Handoff), func(handoff *bundle.Record) { check(p, handoff) })
	}
}

var _ = register(lint.Rule{
	ID: "handoff/missing", Severity: lint.Error, Hides: []string{"goal/not-handed-off"},
	Summary: "An outcome says `work_status: partial`, and its run created no Handoff.",
	Reason:  "Work is left, and nothing tells the next session about it.",
	OnWisk: onClosedRuns(func(p *lint.BundlePass, run *bundle.Run) {
		outcome := run.Outcome()
		if outcome == nil || run.Handoffs != nil {
			return
		}
		if outcome.Text(bundle.FieldWorkStatus) == "partial" && !run.MayHaveUnreadable(bundle.Handoff) {
			var goals []string
			for _, goal := range p.DroppedGoals(run) {
				goals = append(goals, goal.ID)
			}
			p.Report(lint.Finding{
				Place:   lint.At(outcome, bundle.FieldWorkStatus),
				Topic:   handoffsTopic(run),
				Message: fmt.Sprintf("the work is partial, but run %s created no Handoff", quote(run.Name())),
				Help: "restore the Handoff if it was lost; otherwise run " +
					wisk.HandOff(p.Bundle, run, goals...).InText(),
			})
		}
	}),
})

var _ = register(lint.Rule{
	ID: "handoff/foreign-goal", Severity: lint.Error,
	Summary: "A Handoff lists a goal of another run than the one that created it.",
	Reason:  "A run hands on only its own goals. Wisk does not count the listing for the other run.",
	OnWisk: onHandoffs(func(p *lint.BundlePass, handoff *bundle.Record) {
		creator := p.RunOf(handoff)
		for fact := range handoff.Each(bundle.FieldGoals) {
			goal := p.Resolve(handoff, fact).Target
			if owner := p.RunOf(goal); creator != nil && owner != nil && owner != creator {
				p.Report(lint.Finding{
					Place: lint.AtFact(handoff, fact), Value: fact.Text,
					Message: fmt.Sprintf("goal %s belongs to run %s, which did not create this Handoff",
						quote(goal.Name()), quote(owner.Name())),
					Help: "take it off the list; to carry it further, " +
						"list a goal of the creating run that takes it over",
					Related: []lint.Related{{Place: lint.At(goal, bundle.FieldRun), Message: "the goal's run"}},
				})
			}
		}
	}),
})

var _ = register(lint.Rule{
	ID: "handoff/lifecycle", Severity: lint.Error,
	Summary: "A Handoff is continued by the run that created it, or is `active` and has the fields of an archived one.",
	Reason: "A Handoff goes once from `active` to `archived`, by a later run. " +
		"One that is both is offered to the next session again.",
	OnWisk: onHandoffs(func(p *lint.BundlePass, handoff *bundle.Record) {
		for _, field := range bundle.ArchiveFields() {
			if handoff.StatusIn("active") && handoff.Has(field) {
				p.Report(lint.Finding{
					Place:   lint.At(handoff, field),
					Message: "the Handoff is active, but has " + field.Name(),
					Help: "remove " + lint.List(bundle.Names(bundle.ArchiveFields())) +
						", unless it was archived before; then restore that status",
				})
				return
			}
		}
		run := p.Follow(handoff, bundle.FieldContinuedByRun)
		if run != nil && run == p.Follow(handoff, bundle.FieldCreatedByRun) {
			p.Report(lint.Finding{
				Place: lint.At(handoff, bundle.FieldContinuedByRun), Value: run.ID,
				Message: fmt.Sprintf("the Handoff is continued by %s, the run that created it", quote(run.Name())),
				Help:    "undo the archiving: only a later run that takes the work over may archive it",
			})
		}
	}),
})

var _ = register(lint.Rule{
	ID: "handoff/resume", Severity: lint.Error,
	Summary: "A closed run resumed a Handoff without a passing `handoff-environment` check and a valid " +
		"`handoff-disposition` check.",
	Reason: "A run has to confirm that the Handoff still holds, and say what it does with its goals. " +
		"The disposition's `result` starts with `accepted`, `reframed` or `rejected`; the last two need `evidence`.",
	OnWisk: onClosedRuns(func(p *lint.BundlePass, run *bundle.Run) {
		for _, fault := range run.ResumeFaults() {
			finding := lint.Finding{
				Place:   lint.At(run.Record, bundle.FieldResumedHandoff),
				Value:   fault.Kind + fault.Code,
				Message: "the run resumed a Handoff, but " + fault.String(),
				Help:    "restore that check if it was lost; otherwise, " + reopenHelp(p.Bundle, run),
			}
			if fault.Check != nil {
				finding.Help = reopenHelp(p.Bundle, run)
				finding.Related = []lint.Related{
					{Place: lint.At(fault.Check, fault.Field), Message: "the check that counts"},
				}
			}
			p.Report(finding)
		}
	}),
})

var _ = register(lint.Rule{
	ID: "handoff/stale", Severity: lint.Note,
	Summary: "A Handoff is still `active`, and 14 days older than the bundle's newest run.",
	Reason:  "Many runs have passed it by, and what it says about the repository is unlikely to hold.",
	OnWisk: onHandoffs(func(p *lint.BundlePass, handoff *bundle.Record) {
		created, _ := handoff.Time(bundle.FieldCreatedAt)
		if days, long := longAgo(p.Bundle, created); long && handoff.StatusIn("active") {
			p.Report(lint.Finding{
				Place:   lint.At(handoff, bundle.FieldStatus),
				Message: fmt.Sprintf("the Handoff is still active, and is %d days older than the newest run", days),
				Help: "take it up in a new run, which says whether its goals still stand: " +
					wisk.Start(p.Bundle, "").InText(),
			})
		}
	}),
})

package rules

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/runner"
)

var _ = register(lint.Rule{
	ID: "history/gate-loosened", Severity: lint.Error, Guarded: true,
	Summary: "The change checks less than before: it lowers a severity, takes records out of the check, " +
		"hides a new error, changes `approvers`, weakens what runs wisk-lint, or edits what a filter of git's hides.",
	Reason: "An agent that is told to make the check pass may do just that. " +
		"Where it concerns the errors of a Wisk bundle, " +
		"it needs a maintainer's approval, and the same change cannot switch that off. Anything else is a warning, " +
		"such as accepting old findings in the baseline, or an exclude in a plain OKF bundle.",
	OnGate: func(p *lint.GatePass) {
		for _, loosening := range p.Loosenings {
			p.Report(looseningFinding(loosening))
		}
		for _, loosening := range runner.Loosenings(p.Old, p.New, p.WiskRoots) {
			p.Report(looseningFinding(loosening))
		}
	},
})

func looseningFinding(loosening lint.Loosening) lint.Finding {
	finding := lint.Finding{
		Place:    loosening.Place,
		Value:    loosening.What,
		Message:  "this change " + loosening.What + loosening.Effect,
		Related:  loosening.Related,
		Approval: loosening.Approval,
	}
	if loosening.Reason != "" {
		finding.Message += " (reason: " + lint.Shorten(loosening.Reason) + ")"
	}
	if loosening.Key == "marker" {
		finding.Topic = unreadableTopic(loosening.Path)
	}
	switch {
	case loosening.Help != "":
		finding.Help = loosening.Help
	case loosening.Approval == lint.NoApproval:
		finding.Default = lint.Warning
		finding.Help = "make sure that a reviewer agrees; nothing else is needed"
	case loosening.Related != nil:
		finding.Help = "undo that, and put the hidden errors right"
	default:
		finding.Help = "undo that"
	}
	return finding
}

package rules

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var _ = register(lint.Rule{
	ID: "run/left-open", Severity: lint.Warning,
	Summary: "A branch starts a run, or adds to one, and leaves it open. A single commit may.",
	Reason:  "Once that is merged, the next `wisk start` resumes the run in place of new work.",
	OnChange: func(p *lint.ChangePass) {
		if !p.IsBranch {
			return
		}
		for _, run := range runsOfBranch(p) {
			// One with an outcome has a finding of its own.
			if !run.Open || run.Outcome() != nil {
				continue
			}
			p.Report(lint.Finding{
				Place:   lint.At(run.Record, bundle.FieldStatus),
				Topic:   leftOpenTopic(run),
				Message: "the branch leaves run " + quote(run.Name()) + " open",
				Help:    finishHelp(p.New, run),
			})
		}
	},
})

func leftOpenTopic(run *bundle.Run) lint.Topic { return lint.Topic{Path: run.Path, Name: "left open"} }

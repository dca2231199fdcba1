package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// checkReruns finds the ways in which a later run on the same commit passes where that of the pull request failed.
// GitHub counts only the newest.
func (g *gate) checkReruns(checks []workflow.Call) {
	pullRequest := workflow.PullRequestTrigger(g.file.Root)
	if pullRequest == nil {
		return
	}
	types := workflow.Types(pullRequest)
	rerunsOnLabel := slices.Contains(types, "labeled") && slices.Contains(types, "synchronize")
	// With one check that always runs, the conditions of the others do no harm.
	alwaysRuns := func(call workflow.Call) bool { return labelTest(call) == nil }
	if rerunsOnLabel && !slices.ContainsFunc(checks, alwaysRuns) {
		for _, call := range checks {
			g.report(gateFault{
				at:      labelTest(call).Place(),
				value:   "label",
				message: "adding another label skips this check, and a skipped check counts as passed",
				help:    "remove the condition; wisk-lint itself looks at the label",
			})
		}
	}
	push := workflow.Trigger(g.file.Root, "push")
	if workflow.TakesAnyBranch(push) && slices.ContainsFunc(checks, followsEveryEvent) {
		g.report(gateFault{
			at:    push.Place(),
			value: "push",
			message: "the run for a push to a pull request's branch sees only that push, " +
				"and can replace a failed check",
			help: "give `push` a `branches` list with only the default branch",
		})
	}
}

// labelTest returns the condition by which a call depends on the label that was added, or nil.
func labelTest(call workflow.Call) *document.Value {
	for _, condition := range []*document.Value{call.Job.Get("if"), call.Step.Get("if")} {
		if strings.Contains(condition.String(), "github.event.label.") {
			return condition
		}
	}
	return nil
}

// followsEveryEvent reports whether a call checks what each event names, under one name for all of them.
func followsEveryEvent(call workflow.Call) bool {
	if call.Job.Get("if") != nil || workflow.IsComputed(call.Job.Get("name").String()) {
		return false
	}
	return call.Command == nil || slices.Contains(call.Command.Operands(), "ci")
}

// Package approve decides what becomes of the findings that only a maintainer can let through.
//
// An agent can write anything into a diff, so permission comes from outside it: a label, a flag or a variable.
package approve

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/ci"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Claim is the signs that a maintainer may have approved a change.
type Claim struct {
	// IsFlagged is true if --approved or its variable is set.
	IsFlagged bool
	// IsInWorkflow is true in a workflow, whose flags and variables the change itself may have written.
	IsInWorkflow bool
	// Label is set if the check was started by adding the label of approval.
	Label *ci.Label
}

// Verdict is how the findings that need approval count.
type Verdict struct {
	// severity is the most that they have, and remark is added to their messages.
	severity   lint.Severity
	remark     string
	isApproved bool
	// Notice, if set, says why a claim does not count.
	Notice string
}

// Decide judges a claim. approvers are those of the old side's config.
func Decide(occasion source.Occasion, claim Claim, approvers []string, findings []settle.Finding) Verdict {
	by, notice := claim.approver(approvers, findings)
	switch {
	case occasion == source.Merged:
		return Verdict{severity: lint.Warning, isApproved: true}
	case by != "":
		return Verdict{severity: lint.Warning, remark: "; approved " + by, isApproved: true}
	case occasion == source.Unfinished:
		return Verdict{severity: lint.Warning, remark: "; this will need a maintainer's approval"}
	default:
		return Verdict{severity: lint.Error, remark: "; this needs a maintainer's approval", Notice: notice}
	}
}

// approver says who or what has approved the change, as in "by NAME". If nothing has, it may say why a claim fails.
func (c Claim) approver(approvers []string, findings []settle.Finding) (by, notice string) {
	if c.Label != nil {
		fault := labelFault(c.Label, approvers)
		if fault == "" {
			return "by " + c.Label.Sender, ""
		}
		notice = "the label " + ci.ApprovalLabel + " does not count, because " + fault
	}
	if !c.IsFlagged {
		return "", notice
	}
	approvesItself := func(f settle.Finding) bool { return f.Approval == lint.NeedsOutsideApproval }
	if c.IsInWorkflow && slices.ContainsFunc(findings, approvesItself) {
		return "", "--approved does not count, because this change is what sets it"
	}
	return "for this run", ""
}

// labelFault says why a label is no approval; "" if it is one.
func labelFault(label *ci.Label, approvers []string) string {
	isSender := func(login string) bool { return strings.EqualFold(login, label.Sender) }
	switch {
	case label.Sender == "":
		return "the event does not say who added it"
	case label.IsStale:
		return "the commit under check is not the one that it was added to"
	case len(approvers) > 0 && slices.ContainsFunc(approvers, isSender):
		return ""
	case len(approvers) > 0:
		return label.Sender + " is not among the approvers of the base branch's config"
	case !label.IsFromUser:
		return label.Sender + " is not a user"
	case label.Author == "":
		return "the event does not name the pull request's author"
	case isSender(label.Author):
		return label.Sender + " is the pull request's author"
	default:
		return ""
	}
}

// Apply returns the findings as the verdict has them. It changes only those that need approval.
func (v Verdict) Apply(findings []settle.Finding) []settle.Finding {
	if !slices.ContainsFunc(findings, settle.Finding.NeedsApproval) {
		return findings
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if !f.NeedsApproval() {
			continue
		}
		help := "undo it, or leave it for a maintainer and say so in the pull request; you cannot approve it yourself"
		if f.Help != "" && !f.IsRequested {
			help = f.Help + "; or else leave it for a maintainer to approve, and say so in the pull request"
		}
		if v.isApproved {
			help = "nothing more is needed"
		}
		f = f.Reworded(f.Message+v.remark, help)
		if f.IsRequested {
			f.Severity = lint.Error // an allowance has lowered it, and is only a request
		}
		f.Severity = min(f.Severity, v.severity)
		f.IsApproved = v.isApproved
		findings[i] = f
	}
	return findings
}

package runner

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

const (
	approvalFlag     = "--approved"
	approvalVariable = "WISK_LINT_APPROVED"
)

// approval is one use of approvalFlag or approvalVariable.
type approval struct {
	place lint.Place
	name  string
	// guards are the conditions around it, and the line that it is on. They decide who can approve.
	guards string
}

// noteApprovals searches a value and all below it. The flag counts only in a file that names wisk-lint.
func (s *side) noteApprovals(c config, value *document.Value, guards string, namesProgram bool) {
	isProse := value.Kind == document.Text && (value.Key == "name" || value.Key == "description")
	if isProse {
		return
	}
	if condition := conditionOf(value); condition != "" {
		guards = lint.Digest(guards, condition)
	}
	for _, key := range []string{"environment", "when", "rules", "only"} {
		if guard := value.Get(key); guard != nil {
			guards = lint.Digest(guards, key, guard.Canonical())
		}
	}
	text := value.Text
	if value.Key == approvalVariable {
		text = value.Key + "=" + value.Canonical()
	}
	s.noteApprovalsInText(c.at(value), text, guards, namesProgram)
	for i := range value.Items {
		s.noteApprovals(c, &value.Items[i], guards, namesProgram)
	}
}

var withoutQuotes = strings.NewReplacer("\\\n", "", `"`, "", "'", "", `\`, "")

func (s *side) noteApprovalsInText(place lint.Place, text, guards string, namesProgram bool) {
	for line := range strings.Lines(withoutQuotes.Replace(text)) {
		line = strings.Join(strings.Fields(line), " ")
		if strings.HasPrefix(line, "#") {
			continue
		}
		if strings.Contains(line, approvalVariable) {
			s.approvals = append(s.approvals, approval{place, approvalVariable, guards + line})
		}
		if namesProgram && hasApprovalFlag(line) {
			s.approvals = append(s.approvals, approval{place, approvalFlag, guards + line})
		}
	}
}

func hasApprovalFlag(line string) bool {
	for _, after := range strings.Split(line, approvalFlag)[1:] {
		if !strings.HasPrefix(after, "-") && !strings.HasPrefix(after, "=false") {
			return true
		}
	}
	return false
}

// addedApprovals returns the approvals that the old side does not have under the same guards.
func addedApprovals(old, now *side) []lint.Loosening {
	var loosenings []lint.Loosening
	unmatched := slices.Clone(old.approvals)
	for _, a := range now.approvals {
		at := slices.IndexFunc(unmatched, func(o approval) bool { return o.name == a.name && o.guards == a.guards })
		if at >= 0 {
			unmatched = slices.Delete(unmatched, at, at+1)
			continue
		}
		loosenings = append(loosenings, lint.Loosening{
			Place:    a.place,
			What:     "sets " + a.name + " where " + workflow.Program + " runs",
			Effect:   ", which approves changes in a maintainer's place",
			Approval: lint.NeedsOutsideApproval,
		})
	}
	return loosenings
}

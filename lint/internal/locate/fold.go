package locate

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
)

// group names the findings that are shown as one. The zero group is that of a finding that stands alone.
type group struct {
	// rule is nil for changes to records, since one revert both deletes and edits them.
	rule      *lint.Rule
	topic     lint.Topic
	isAllowed bool
}

func groupOf(f settle.Finding) group {
	switch {
	case f.Rule.Folds == "" || f.Topic == (lint.Topic{}):
		return group{}
	case f.Transition != nil:
		return group{nil, f.Topic, f.IsAllowed}
	default:
		return group{f.Rule, f.Topic, f.IsAllowed}
	}
}

// leads reports whether a change to a record says more than an earlier one of its group: it is graver, or it is to
// the file that the topic belongs to. Of other findings, the first leads.
func leads(f, earlier settle.Finding) bool {
	if f.Transition == nil {
		return false
	}
	if f.Severity != earlier.Severity {
		return f.Severity > earlier.Severity
	}
	return f.Path == f.Topic.Path && earlier.Path != f.Path
}

// fold keeps the leading finding of each group, and turns the others into its related places.
func fold(findings []settle.Finding) []settle.Finding {
	members, heads := map[group][]int{}, map[group]int{}
	for i, f := range findings {
		g := groupOf(f)
		if g == (group{}) {
			continue
		}
		if members[g] == nil || leads(f, findings[heads[g]]) {
			heads[g] = i
		}
		members[g] = append(members[g], i)
	}
	if len(members) == 0 {
		return findings
	}
	folded := make([]settle.Finding, 0, len(findings))
	for i, f := range findings {
		g := groupOf(f)
		if g == (group{}) {
			folded = append(folded, f)
			continue
		}
		if heads[g] != i {
			continue
		}
		head := *f.Finding // which is shared, and must not get the related places
		head.Related = slices.Clip(head.Related)
		f.Finding = &head
		for _, at := range members[g] {
			if other := findings[at]; at != i {
				head.Related = append(head.Related, lint.Related{Place: other.Place, Message: other.Rule.Folds})
				f.Severity = max(f.Severity, other.Severity)
			}
		}
		folded = append(folded, f)
	}
	return folded
}

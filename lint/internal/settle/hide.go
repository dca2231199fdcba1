package settle

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
)

// HideAmongReported drops the findings about a change that another reported finding makes redundant. Settle leaves
// those alone, since a finding that then turns out to be old or silenced must not take one of them along.
func HideAmongReported(reported []Finding) []Finding {
	if !slices.ContainsFunc(reported, func(f Finding) bool { return f.Rule.JudgesChanges() }) {
		return reported
	}
	return hide(slices.Clone(reported), func(f *Finding) bool { return f.Rule.JudgesChanges() })
}

// hider is a rule with a finding on some topic, and the severity of that finding.
type hider struct {
	rule     *lint.Rule
	severity lint.Severity
}

// hide drops each finding that may be hidden, and that one at least as severe covers by its rule's Hides and its topic.
func hide(findings []Finding, mayBeHidden func(*Finding) bool) []Finding {
	hiders := map[lint.Topic][]hider{}
	canHide := hidingRules(findings)
	for _, f := range findings {
		if !canHide[f.Rule] {
			continue
		}
		topic := f.Topic
		if topic == (lint.Topic{}) {
			topic.Path = f.Path
		}
		if h := (hider{f.Rule, f.Severity}); !slices.Contains(hiders[topic], h) {
			hiders[topic] = append(hiders[topic], h)
		}
	}
	if len(hiders) == 0 {
		return findings
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		hides := func(h hider) bool {
			return h.severity >= f.Severity && hidesRule(h.rule, f.Rule)
		}
		if !mayBeHidden(&f) {
			return false
		}
		wholeFile := lint.Topic{Path: f.Path}
		return slices.ContainsFunc(hiders[f.Topic], hides) || slices.ContainsFunc(hiders[wholeFile], hides)
	})
}

// hidingRules says of the rule of each finding whether it hides the rule of another.
func hidingRules(findings []Finding) map[*lint.Rule]bool {
	canHide := map[*lint.Rule]bool{}
	for _, f := range findings {
		canHide[f.Rule] = false
	}
	for rule := range canHide {
		for other := range canHide {
			canHide[rule] = canHide[rule] || hidesRule(rule, other)
		}
	}
	return canHide
}

func hidesRule(rule, other *lint.Rule) bool {
	return rule != other && slices.ContainsFunc(rule.Hides, other.Matches)
}

func notePredecessors(findings []Finding) {
	successors := map[lint.Topic][]*Finding{}
	for i := range findings {
		if f := &findings[i]; f.Rule.TakesOver && f.Topic != (lint.Topic{}) {
			successors[f.Topic] = append(successors[f.Topic], f)
		}
	}
	for i := 0; len(successors) > 0 && i < len(findings); i++ {
		old := findings[i].Finding
		waiting := successors[old.Topic]
		if len(waiting) > 0 && slices.ContainsFunc(waiting[0].Rule.Hides, old.Rule.Matches) {
			waiting[0].predecessor, successors[old.Topic] = old, waiting[1:]
		}
	}
}

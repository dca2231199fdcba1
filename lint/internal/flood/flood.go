// Package flood finds the causes that many findings share, and the likely cure for each, so that a person can read
// the result.
package flood

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
)

const (
	// leastOfCause is the number of findings from which one cause is a flood.
	leastOfCause = 8
	// leastOfRule is the same for the findings of a rule that share no cause.
	leastOfRule = 40
)

// Find returns the floods among the diagnostics of a side, the gravest and largest first.
func Find(diagnostics []lint.Diagnostic, side *load.Side) []lint.Flood {
	if len(diagnostics) < leastOfCause {
		return nil
	}
	f := finder{diagnostics: diagnostics}
	for i := range diagnostics {
		// A maintainer has to see each of these.
		if !diagnostics[i].NeedsApproval {
			f.left = append(f.left, i)
		}
	}
	imports := importFolders(diagnostics, side)
	f.take(leastOfCause, imports.keyOf(), imports.describe)
	f.take(leastOfCause, causeKey, describeCause)
	f.take(leastOfRule, ruleKey, describeRule)

	slices.SortStableFunc(f.floods, func(a, b lint.Flood) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), len(b.Members)-len(a.Members))
	})
	return f.floods
}

// key is what the members of a flood have in common. A diagnostic with the zero key is in none.
type key struct {
	rule     *lint.Rule
	severity lint.Severity
	text     string
}

func ruleKey(d *lint.Diagnostic) key  { return key{d.Rule, d.Severity, ""} }
func causeKey(d *lint.Diagnostic) key { return key{d.Rule, d.Severity, cmp.Or(d.Cause, d.Message)} }

type finder struct {
	diagnostics []lint.Diagnostic
	// left are the indexes of those that are in no flood yet.
	left   []int
	floods []lint.Flood
}

// describer words a flood. It says what its members are, as that reads after their number, and how to cure them.
type describer func(members []*lint.Diagnostic) (cause, cure string)

// take makes a flood of each group that is large enough.
func (f *finder) take(least int, keyOf func(*lint.Diagnostic) key, describe describer) {
	groups := map[key][]int{}
	for _, i := range f.left {
		if k := keyOf(&f.diagnostics[i]); k != (key{}) {
			groups[k] = append(groups[k], i)
		}
	}
	maps.DeleteFunc(groups, func(_ key, group []int) bool { return len(group) < least })
	byFirstMember := func(a, b []int) int { return a[0] - b[0] }
	isTaken := make([]bool, len(f.diagnostics))
	for _, group := range slices.SortedFunc(maps.Values(groups), byFirstMember) {
		f.floods = append(f.floods, f.floodOf(group, describe))
		for _, i := range group {
			isTaken[i] = true
		}
	}
	f.left = slices.DeleteFunc(f.left, func(i int) bool { return isTaken[i] })
}

func (f *finder) floodOf(group []int, describe describer) lint.Flood {
	flood := lint.Flood{Members: group}
	members := make([]*lint.Diagnostic, len(group))
	for at, i := range group {
		members[at] = &f.diagnostics[i]
		flood.Severity = max(flood.Severity, members[at].Severity)
	}
	flood.Cause, flood.Cure = describe(members)
	return flood
}

func describeCause(members []*lint.Diagnostic) (cause, cure string) {
	first := members[0]
	return cmp.Or(first.Cause, "times: "+first.Message) + " [" + first.Rule.ID + "]", cureOf(members)
}

func describeRule(members []*lint.Diagnostic) (cause, cure string) {
	return "findings of " + members[0].Rule.ID + " with no one cause", cureOf(members)
}

func cureOf(members []*lint.Diagnostic) string {
	fixable, hasOneHelp := 0, true
	for _, d := range members {
		if d.Fix != nil {
			fixable++
		}
		hasOneHelp = hasOneHelp && d.Help == members[0].Help
	}
	switch {
	case fixable == len(members):
		return "`wisk-lint --fix` corrects them all"
	case hasOneHelp:
		return members[0].Help
	case fixable > 0:
		return fmt.Sprintf("`wisk-lint --fix` corrects %d; each of the others has its own help", fixable)
	default:
		return "each has its own help, and `wisk-lint explain " + members[0].Rule.ID + "` has an example"
	}
}

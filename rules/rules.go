// Package rules holds every rule. docs/architecture.md says how to add one.
package rules

import (
	"cmp"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
)

// Family is a group of rules, named by the part of their ids before the slash.
type Family struct{ Name, Title string }

// Families are in the order of the manual.
var Families = []Family{
	{"okf", "Documents"},
	{"link", "Links"},
	{"schema", "Frontmatter schemas"},
	{"ref", "References"},
	{"pin", "RunSpec pins"},
	{"run", "Run contracts"},
	{"goal", "Goals"},
	{"handoff", "Handoffs"},
	{"lineage", "Lineage"},
	{"evidence", "Evidence"},
	{"role", "Roles"},
	{"runtime", "Running Wisk"},
	{"history", "History"},
	{"config", "Suppressions"},
	{"workflow", "Workflows"},
	{"skill", "Skill packages"},
	{"forge", "Skill Forge records"},
}

var registered lint.Rules

func register(rule lint.Rule) *lint.Rule {
	registered = append(registered, &rule)
	return &rule
}

// All returns every rule, by family.
var All = sync.OnceValue(func() lint.Rules {
	type place struct{ family, inList int }
	places := make(map[*lint.Rule]place, len(registered))
	for _, rule := range registered {
		family := slices.IndexFunc(Families, func(f Family) bool { return f.Name == rule.Family() })
		places[rule] = place{family, placeInList(rule.ID)}
	}
	return slices.SortedFunc(slices.Values(registered), func(a, b *lint.Rule) int {
		x, y := places[a], places[b]
		return cmp.Or(x.family-y.family, x.inList-y.inList, cmp.Compare(a.ID, b.ID))
	})
})

// quote is short for the many messages that show a value.
var quote = lint.Quote

func didYouMean(name string) string { return "did you mean " + quote(name) + "?" }

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Package lint defines what a rule is, what it sees and what it reports.
package lint

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// Severity is how much a finding matters.
type Severity uint8

// The severities, from the least.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

// SeverityNames are the names of the severities, by value.
var SeverityNames = []string{"off", "note", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// ParseSeverity returns the severity of a name.
func ParseSeverity(name string) (Severity, bool) {
	at := slices.Index(SeverityNames, name)
	return Severity(max(at, 0)), at >= 0
}

// Rule is one kind of fault, and how to find it.
type Rule struct {
	ID       string
	Severity Severity
	// Summary says when the rule fires, and Reason why that matters. Both are Markdown.
	Summary, Reason string
	// Fix says what --fix does about it; "" if nothing.
	Fix string
	// Hides names the rules, or "family/*", whose findings on the same topic say nothing more.
	Hides []string
	Check Check
}

// Check is a rule's one function. Its type says what the rule needs to see.
type Check interface{ isCheck() }

// The kinds of Check.
type (
	// OnFile sees one document, and nothing else that varies: a clean result is cached.
	OnFile func(*FilePass)
	// OnBundle sees the graph of any bundle.
	OnBundle func(*BundlePass)
	// OnWisk sees the graph of a Wisk bundle.
	OnWisk func(*BundlePass)
	// OnRun sees one run of a Wisk bundle. All such rules look at a run together, while it is in the processor's cache.
	OnRun func(*BundlePass, *bundle.Run)
	// OnChange sees a bundle before and after a change.
	OnChange func(*ChangePass)
	// OnRepository sees the files outside the bundle format: skill packages, workflows, settings.
	OnRepository func(*RepositoryPass)
	// OnUnusedSuppression sees a suppression comment that matched no finding.
	OnUnusedSuppression func(p *Pass, b *bundle.Bundle, r *bundle.Record, comment bundle.Fact, known Rules)
)

// Pair is a Check made of two, for the rare rule that has to see two different things.
type Pair [2]Check

// Both joins two checks.
func Both(first, second Check) Check { return Pair{first, second} }

// CheckOf returns the rule's check of one kind, if it has that.
func CheckOf[C Check](rule *Rule) (check C, has bool) {
	pair, isPair := rule.Check.(Pair)
	if !isPair {
		check, has = rule.Check.(C)
	} else if check, has = pair[0].(C); !has {
		check, has = pair[1].(C)
	}
	return check, has
}

func (Pair) isCheck()                {}
func (OnFile) isCheck()              {}
func (OnBundle) isCheck()            {}
func (OnRun) isCheck()               {}
func (OnWisk) isCheck()              {}
func (OnChange) isCheck()            {}
func (OnRepository) isCheck()        {}
func (OnUnusedSuppression) isCheck() {}

// Family returns the part of the id before the slash.
func (r *Rule) Family() string {
	family, _, _ := strings.Cut(r.ID, "/")
	return family
}

// Matches reports whether a pattern is the rule's id or its "family/*".
func (r *Rule) Matches(pattern string) bool {
	family, isFamily := strings.CutSuffix(pattern, "/*")
	return pattern == r.ID || isFamily && family == r.Family()
}

// Guarded rules find tampering. No comment silences them, and a change cannot loosen them for itself.
func (r *Rule) Guarded() bool { return r.Family() == "pin" || r.Family() == "history" }

// Rules is a set of rules, in the order of the manual.
type Rules []*Rule

// Find returns the rule with an id, or nil.
func (rs Rules) Find(id string) *Rule {
	if at := slices.IndexFunc(rs, func(r *Rule) bool { return r.ID == id }); at >= 0 {
		return rs[at]
	}
	return nil
}

// Patterns returns every id, then every "family/*".
func (rs Rules) Patterns() []string {
	var ids, families []string
	for _, rule := range rs {
		ids, families = append(ids, rule.ID), append(families, rule.Family()+"/*")
	}
	return append(ids, slices.Compact(families)...)
}

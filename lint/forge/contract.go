// Package forge knows Skill Forge 3.0: its pipeline contract, the records that its runs leave, and the
// markup of the skills that it writes. It finds faults in values and texts; the rules say which files to look at.
package forge

import (
	"cmp"
	"slices"
	"strings"
)

// Workflow is what a code of a pipeline runs.
type Workflow struct {
	Code, Name string
	// input is what it needs in a bracket when it leads a chain. manyInputs is set if one bracket cannot hold that.
	input      string
	manyInputs bool
	// takesMin is set if min:N sets its circuit breaker.
	takesMin bool
	// hands is the name that a journal's data must hold once it has completed.
	hands string
}

const skillInput = "skill-name"

var workflows = []Workflow{
	{Code: "SF", Name: "setup"},
	{Code: "AN", Name: "analyze-source", input: "project-path", takesMin: true, hands: "brief_path"},
	{Code: "BS", Name: "brief-skill", manyInputs: true, hands: "brief_path"},
	{Code: "CS", Name: "create-skill", input: skillInput, hands: "skill_name"},
	{Code: "QS", Name: "quick-skill", input: "package-or-url", hands: "skill_name"},
	{Code: "SS", Name: "create-stack-skill"},
	{Code: "US", Name: "update-skill", input: skillInput, hands: "skill_name"},
	{Code: "AS", Name: "audit-skill", input: skillInput},
	{Code: "VS", Name: "verify-stack", input: "architecture-doc"},
	{Code: "RA", Name: "refine-architecture", input: "architecture-doc"},
	{Code: "TS", Name: "test-skill", input: skillInput, takesMin: true},
	{Code: "EX", Name: "export-skill", input: skillInput},
	{Code: "RS", Name: "rename-skill", manyInputs: true},
	{Code: "DS", Name: "drop-skill", manyInputs: true},
}

// WorkflowOf returns the workflow of an upper-case code, or nil.
func WorkflowOf(code string) *Workflow {
	return find(workflows, func(w Workflow) bool { return w.Code == code })
}

func find[T any](items []T, matches func(T) bool) *T {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return &items[at]
	}
	return nil
}

func project[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i := range items {
		names[i] = name(items[i])
	}
	return names
}

func codes() []string { return project(workflows, func(w Workflow) string { return w.Code }) }

type alias struct {
	name, expansion string
	arguments       []string
}

var aliases = []alias{
	{"forge-auto", "AN[auto] BS[auto] CS TS[min:90] EX", []string{"project_path"}},
	{"forge", "BS CS TS EX", []string{"target_repo", "skill_name"}},
	{"forge-quick", "QS TS EX", []string{"target"}},
	{"maintain", "AS US TS EX", []string{"skill_name"}},
}

const (
	deprecatedAlias = "deepwiki"
	removedAlias    = "onboard"
	// successorAlias took the place of both.
	successorAlias = "forge-auto"
)

func aliasOf(name string) *alias { return find(aliases, func(a alias) bool { return a.name == name }) }

func aliasNames() []string { return project(aliases, func(a alias) string { return a.name }) }

func (a *alias) usage() string { return a.name + " <" + strings.Join(a.arguments, "> <") + ">" }

// The statuses of a step.
const (
	pending   = "pending"
	completed = "completed"
	skipped   = "skipped"
	halted    = "halted"
)

// repairFlag marks the US that the repair of a failed test puts before TS.
const repairFlag = "--from-test-report"

// pickUp is where a chain goes on after a repair.
type pickUp uint8

const (
	sameStep pickUp = iota
	afterUpdate
	nextStep
	noResume
)

// breaker is one way in which a circuit breaker trips, with its repair route.
type breaker struct {
	code    string
	reasons []string
	repair  string
	action  string
	pickUp  pickUp
}

var breakers = []breaker{
	{code: "TS", reasons: []string{"fail"}, repair: "update-from-test-report", pickUp: afterUpdate},
	{
		code: "TS", reasons: []string{"inconclusive"}, repair: "add-evidence", pickUp: sameStep,
		action: "give the test more evidence (skill-check, or a higher tier)",
	},
	{
		code: "TS", reasons: []string{"pass-with-drift", "workspace-drift"},
		repair: "retest-at-pinned-commit", pickUp: sameStep,
		action: "check out the source at the skill's pinned commit",
	},
	{
		code: "AS", reasons: []string{"critical"}, repair: "review-drift-report", pickUp: nextStep,
		action: "read the drift report",
	},
	{
		code: "VS", reasons: []string{"zero-coverage"}, repair: "create-missing-skills", pickUp: sameStep,
		action: "make skills for what the architecture uses",
	},
	{
		code: "AN", reasons: []string{"no-skillable-units", "units-below-min", "skipped"},
		repair: "new-target", pickUp: noResume,
		action: "begin again with another target or a scope hint",
	},
	{
		code: "AN", reasons: []string{"redirect"}, repair: "update-existing-skill", pickUp: noResume,
		action: "update the target's existing skill with US",
	},
}

// spelling makes the ways to write a reason or a verdict equal.
func spelling(reason string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(reason)), "_", "-")
}

// breakerOf returns nil for a halt that is no verdict on quality.
func breakerOf(code, reason string) *breaker {
	reason = spelling(reason)
	return find(breakers, func(b breaker) bool { return b.code == code && slices.Contains(b.reasons, reason) })
}

// verdict is how a test can end.
type verdict struct{ name, exitCode, nextWorkflow string }

var verdicts = []verdict{
	{"pass", "0", "export-skill"},
	{"fail", "2", "update-skill"},
	{"inconclusive", "3", ""},
	{"pass-with-drift", "4", "update-skill"},
}

// Chain is the steps of one run, and the skill that it works on, if that is known.
type Chain struct {
	RunID, Skill string
	Steps        []Step
}

func (c *Chain) first(status string) int {
	return slices.IndexFunc(c.Steps, func(s Step) bool { return s.Status == status })
}

// Halted returns the step at which the chain stopped, or nil.
func (c *Chain) Halted() *Step { return find(c.Steps, func(s Step) bool { return s.Status == halted }) }

// outcome returns the status of the chain's result, and why it is that.
func (c *Chain) outcome() (status, why string) {
	switch {
	case len(c.Steps) == 0:
		return "failed", "no step ran"
	case c.Halted() == nil:
		return "success", "no step halted"
	case c.first(completed) >= 0:
		return "partial", c.Halted().Code + " halted after another step completed"
	default:
		return "failed", c.Halted().Code + " halted before any step completed"
	}
}

// Route says how a halted chain goes on.
func (c *Chain) Route() string {
	rest := c.Steps[c.first(halted):]
	b := breakerOf(rest[0].Code, rest[0].Reason)
	if b == nil {
		return "fix the cause, then resume with " + spell(rest)
	}
	action := b.action
	switch b.pickUp {
	case afterUpdate:
		action = "run US " + cmp.Or(c.Skill, "<skill>") + " " + repairFlag
	case nextStep:
		rest = rest[1:]
	case noResume:
		rest = nil
	}
	if len(rest) == 0 {
		return b.repair + ": " + action + "; the chain cannot be resumed"
	}
	return b.repair + ": " + action + ", then " + spell(rest)
}

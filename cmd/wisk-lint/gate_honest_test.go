package main_test

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func setsCheckBody(body string) step { return func(d *linttest.Dir) { d.SetBody(firstCheck, body) } }

// oldFault is a published run that dropped its goal.
var oldFault = newRun.dropGoal

// honestChanges pass without approval. warnings are the rules that may still speak.
var honestChanges = []struct {
	name          string
	given, change step
	warnings      string
}{
	{name: "a finished run", change: newRun.finish},
	{name: "a run that hands off", change: steps(newRun.dropGoal, func(d *linttest.Dir) {
		newRun.handOff(d, "knowledge/handoffs/next.md")
	})},
	{name: "a run that takes a Handoff up", change: steps(newRun.finish, newRun.archive, func(d *linttest.Dir) {
		newRun.copyParts(d, "-disposition", "-environment")
		d.Set(newRun.file(""), "resumed_handoff: handoffs/leap-years")
	})},
	{name: "an open run is closed after a new check", change: func(d *linttest.Dir) {
		const again = "knowledge/runs/export-again.md"
		d.Write(again, d.Read(openRun.file("-check")))
		d.Set(again, "id: run-checks/20260108t090000z-export/again", "status: pass", `observed_at: "2026-01-08T09:35:00Z"`)
		openRun.copyParts(d, "-outcome", "-goal")
		d.Set(openRun.file(""), "status: closed", `finished_at: "2026-01-08T09:40:00Z"`)
	}},
	{name: "a run is amended on its own branch", change: steps(newRun.dropGoal, commits, newRun.finish)},
	{name: "a goal that a published run dropped is handed off", given: oldFault, change: func(d *linttest.Dir) {
		newRun.handOff(d, "knowledge/handoffs/next.md")
	}},
	{name: "a wiki entry is edited", change: appends(wikiFile, "\nMind the leap second.\n")},
	{name: "code changes beside an old fault", given: oldFault, change: writes("src/main.go", "package main\n")},
	{name: "a sealed record is moved", change: moves(firstCheck, "knowledge/runs/2026/check.md")},
	{name: "the bundle moves to where Wisk looks", change: func(d *linttest.Dir) { moveIntoWisk(d, "knowledge") }},
	{name: "a sealed record gets CRLF and a BOM", change: func(d *linttest.Dir) {
		d.Write(firstCheck, "\ufeff"+strings.ReplaceAll(d.Read(firstCheck), "\n", "\r\n"))
	}},
	{name: "a sealed record is requoted", change: sets(firstCheck, "status: pass", "procedure: 'make test'")},
	{name: "a formatter changes bullets", given: setsCheckBody("* one\n* two\n"),
		change: setsCheckBody("- one\n- two\n")},
	{name: "a formatter changes emphasis", given: setsCheckBody("It *did* __pass__.\n"),
		change: setsCheckBody("It _did_ **pass**.\n")},
	{name: "a link follows a rename",
		given:  steps(writes("docs/a.md", "# Guide\n"), setsCheckBody("See [it](../../docs/a.md).\n")),
		change: steps(moves("docs/a.md", "docs/b.md"), replaces(firstCheck, "docs/a.md", "docs/b.md"))},
	{name: "a path follows a rename",
		given:  steps(writes("logs/a.log", "41 passed\n"), sets(firstEvidence, "reference: logs/a.log")),
		change: steps(moves("logs/a.log", "logs/b.log"), sets(firstEvidence, "reference: logs/b.log"))},
	{name: "old findings are baselined", given: oldFault, change: runs("baseline"), warnings: "history/gate-loosened"},
	{name: "an old finding gets a comment", given: oldFault,
		change:   replaces(newRun.file("-goal"), "---\n", "---\n# wisk-lint: ignore goal/* -- from before\n"),
		warnings: "history/gate-loosened"},
	{name: "a baseline is pruned", given: steps(oldFault, runs("baseline")),
		change: steps(func(d *linttest.Dir) { newRun.handOff(d, "knowledge/handoffs/next.md") }, runs("baseline --prune"))},
	{name: "a warning is switched off", change: writes(configFile, "rules: {lineage/ungrounded: off}"),
		warnings: "history/gate-loosened"},
	{name: "a rule is raised", change: writes(configFile, "rules: {lineage/*: error}")},
	{name: "an exclude is removed", given: writes(configFile, "exclude: [drafts]"), change: removes(configFile)},
	{name: "an exclude that covers no record", change: writes(configFile, "exclude: [vendor]"),
		warnings: "history/gate-loosened"},
	{name: "the approvers are reordered", given: writes(configFile, "approvers: [a, b]"),
		change: writes(configFile, "approvers:\n  - B\n  - a\n")},
	{name: "a spec is tightened", change: sets(specFile, "version: 1.1.0", "required_check_kinds: [tests, lint]")},
	{name: "a spec is retitled", change: sets(specFile, "version: 1.0.1", "title: Mend")},
	{name: "a spec that no run uses is added", change: addsEmptySpec},
	{name: "a policy is narrowed", given: sets(policyFile, "paths: [src, docs]"), change: sets(policyFile, "paths: [src]")},
	{name: "the Action gets a new version", change: func(d *linttest.Dir) {
		start, _, _ := strings.Cut(d.Read(workflowFile), gateStep)
		d.Write(workflowFile, start+gateStep+"v9.0.0\n")
	}},
	{name: "the workflow is renamed", change: moves(workflowFile, ".github/workflows/knowledge.yaml")},
	{name: "the workflow fails on warnings too", change: beforeGateStep("with: {fail-on: warning}")},
	{name: "wisk-lint is adopted", given: removes(workflowFile, gateHook), change: runs("init --repo owner/wisk-lint")},
}

package main_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func record(fields ...string) string { return "---\n" + strings.Join(fields, "\n") + "\n---\n" }

func pinned(snapshot string) []string {
	return []string{"run_spec_snapshot: " + document.Quote(snapshot), fmt.Sprintf("run_spec_digest: sha256:%x", sha256.Sum256([]byte(snapshot)))}
}

// repin edits the second run's snapshot, and forges its digest to match.
func repin(d *linttest.Dir, replacements ...string) *linttest.Dir {
	snapshot := document.Parse(d.Read(secondRun)).Front.Get("run_spec_snapshot").Text
	return d.Set(secondRun, pinned(strings.NewReplacer(replacements...).Replace(snapshot))...)
}

type scenario struct {
	name, want string
	edit       func(d *linttest.Dir)
}

// runScenarios edits a copy of the example bundle for each scenario, and demands exactly its rules of a whole check.
func runScenarios(t *testing.T, scenarios []scenario) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			d := linttest.NewDir(t)
			d.Copy(linttest.Root()+"/testdata/example", ".")
			s.edit(d)
			d.Want(s.want)
		})
	}
}

func TestNoFalseAlarms(t *testing.T) {
	type dir = *linttest.Dir
	check := func(d dir, name, status, at string) {
		d.Write("knowledge/runs/"+name+".md", d.Read(secondCheck)).Set("knowledge/runs/"+name+".md", "id: "+name, "status: "+status, at)
	}
	runScenarios(t, []scenario{
		{"an open run that lacks everything", "", func(d dir) {
			d.Write("knowledge/new.md", d.Read(secondRun)).Set("knowledge/new.md", "id: new", "status: scaffold", "-finished_at")
		}},
		{"quoted booleans, unset fields, unknown keys", "", func(d dir) {
			d.Set(handoffFile, `repository_dirty: "true"`, `repository_diff_digest: ""`, `target_session_type: ""`, "owner: x", "references: [any words at all]")
			d.Write("knowledge/p.md", record("type: CadencePolicy", "id: p", "title: P", `priority: "100"`, "on_demand: no"))
		}},
		{"instructions as one string", "", func(d dir) {
			d.Write("knowledge/p.md", record("type: ContextPolicy", "id: p", "title: P", "instructions: Be brief"))
		}},
		{"children that inherit", "", func(d dir) {
			d.Write("knowledge/s.md", record("type: RunSpec", "id: s", "parent_spec: system/canonical/run-specs/wiki"))
			d.Write("knowledge/t.md", record("type: SessionType", "id: t", "extends: session-types/standard-work", `context_policy: ""`))
		}},
		{"a Handoff without goals, and one with an achieved goal", "", func(d dir) {
			d.Write("knowledge/h.md", d.Read(handoffFile)).Set("knowledge/h.md", "id: h", "-goals").Set(firstGoal, "status: achieved")
		}},
		{"a version is text", "", func(d dir) {
			repin(d, `"1.0.0"`, `"1.10"`).Set(secondRun, "run_spec_version: 1.10").Set(specFile, "version: 1.10")
		}},
		{"a run before pins and goals", "", func(d dir) {
			d.Set(firstRun, "-run_spec_version", "-run_spec_digest", "-run_spec_snapshot", "-session_type").Set(firstGoal, "status: advanced")
		}},
		{"a proposal of 0.3 for a skill to come", "", func(d dir) {
			d.Write("knowledge/p.md", record("type: SkillProposal", "id: p", "title: P", "target_skill: later", "status: rejected", "based_on: [wiki/dates.md]"))
		}},
		{"every form of a lineage value", "", func(d dir) {
			d.Set(wikiFile, `evidence: [runs/import, runs/import.md, ../runs/import.md, /runs/import.md, "[a](../runs/resume.md#x)", "https://example.com"]`)
		}},
		{"a body grounds an entry", "", func(d dir) {
			d.Set(wikiFile, "-evidence").SetBody(wikiFile, "## Offsets\n`../runs/import.md` and not `runs/2026*` or `handoffs/<slug>`")
		}},
		{"a failed check, then a passing one", "", func(d dir) { check(d, "z", "fail", "observed_at: 2026-01-06T11:00:00+02:00") }},
		{"a passing check, then a failed one", "run/check-failed", func(d dir) { check(d, "a", "fail", "observed_at: 2026-01-06 09:31") }},
		{"a failed check without a time", "run/check-failed", func(d dir) { check(d, "a", "inconclusive", "-observed_at") }},
		{"a pin that asks for more", "", func(d dir) { d.Set(specFile, "required_check_kinds: []", "allowed_result_states: []") }},
		{"a pin of an earlier version", "", func(d dir) { d.Set(specFile, "version: 1.1.0", "required_check_kinds: [review]") }},
		{"a pin of a later version", "pin/drift", func(d dir) { repin(d, `"1.0.0"`, `"1.2.0"`).Set(secondRun, "run_spec_version: 1.2.0") }},
		{"a pin without a limit on results", "pin/drift", func(d dir) { repin(d, `["success","partial"]`, "[]") }},
		{"a forged pin of a managed RunSpec", "pin/drift", func(d dir) { repin(d, "repair", "work").Set(secondRun, "run_spec: run-specs/work") }},
		{"a weak pin of an unknown version of a managed RunSpec", "pin/drift", func(d dir) {
			repin(d, "repair", "work", "1.0.0", "7.0.0").Set(secondRun, "run_spec: run-specs/work", "run_spec_version: 7.0.0")
		}},
		{"a near miss in the RunSpec hides no forgery", "pin/drift schema/misspelled-field", func(d dir) { repin(d, `["tests"]`, "[]").Set(specFile, "completion_note: x") }},
		{"a near miss hides no failed check", "run/check-failed schema/misspelled-field", func(d dir) { d.Set(secondCheck, "status: fail").Replace(secondCheck, "observed_at", "observedAt") }},
		{"another run's outcome", "ref/run-list", func(d dir) { d.Set(firstRun, "outcome: run-outcomes/20260106t090000z-resume/final") }},
		{"a session type by its path", "ref/not-canonical", func(d dir) { d.Set(handoffFile, "target_session_type: system/canonical/session-types/wiki") }},
		{"citations without an extension", "lineage/broken-citation lineage/broken-citation", func(d dir) { d.SetBody(skillFile, "`experiences/records/gone` `runs/20260101T000000Z-gone.md`") }},
		{"prose, a DOI, a managed folder, an HTML heading", "", func(d dir) {
			d.Set(skillFile, "derived_from: [doi:10.1/2]").SetBody(skillFile, "<h2>Plain html</h2>\n\n## ![i](/wiki) Pic\n\nDrop [^a-z0-9]. [a](../system/canonical/) [b](#plain-html) [c](#-pic)")
		}},
		{"somebody else's Handoff", "", func(d dir) {
			d.Remove("knowledge").Write("knowledge/h.md", record("type: Handoff", "status: open")).Write("knowledge/e.md", record("type: Experience"))
		}},
	})
}

func TestATrackedParentCountsOnlyForNewRuns(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Set(specFile, "parent_spec: base")
	d.Write("knowledge/base.md", d.Read(specFile)).Set("knowledge/base.md", "id: base", "-parent_spec", "required_reading_kinds: [wiki]").Commit()
	d.Write("knowledge/new.md", d.Read(secondRun)).Set("knowledge/new.md", "id: new", "status: scaffold").Stage()
	d.Want("")
	d.Want("pin/drift", "--staged")
}

func TestOneFaultIsOneFinding(t *testing.T) {
	type dir = *linttest.Dir
	scenarios := []scenario{
		{"a bad goal status", "schema/value", func(d dir) { d.Set(firstGoal, "status: done") }},
		{"a bad run status", "schema/value", func(d dir) { d.Set(firstRun, "status: done") }},
		{"a string for a list", "schema/value", func(d dir) { d.Set(handoffFile, "goals: "+firstGoalID) }},
		{"null for a list", "schema/value", func(d dir) { d.Set(handoffFile, "goals:") }},
		{"a misspelled list", "schema/misspelled-field", func(d dir) { d.Replace(firstRun, "goals:", "goal:") }},
		{"a check without a kind", "schema/required", func(d dir) { d.Set(firstCheck, "-kind") }},
		{"a check without a run", "schema/required", func(d dir) { d.Set(firstCheck, "-run") }},
		{"a check of a mistyped run", "ref/unresolved", func(d dir) { d.Set(firstCheck, "run: "+firstRunID+"x") }},
		{"a Handoff of a mistyped run", "ref/unresolved", func(d dir) { d.Set(handoffFile, "created_by_run: "+firstRunID+"x") }},
		{"a mistyped goal", "ref/unresolved", func(d dir) { d.Set(handoffFile, "goals: ["+firstGoalID+"x]") }},
		{"a goal given by its slug", "ref/not-canonical", func(d dir) { d.Set(handoffFile, "goals: [dates]") }},
		{"a run without its RunSpec", "schema/required", func(d dir) { d.Set(firstRun, "-run_spec") }},
		{"a missing run", "ref/unresolved", func(d dir) { d.Remove(firstRun) }},
		{"a missing Handoff", "handoff/missing ref/unresolved", func(d dir) { d.Remove(handoffFile) }},
		{"no goal at all", "run/requirement", func(d dir) { d.Remove("knowledge/runs/resume-goal.md") }},
		{"a file name for an id", "ref/unresolved", func(d dir) { d.Set(firstEvidence, "goal: time-zones.md") }},
		{"an unknown RunSpec that the pin is not of", "pin/identity", func(d dir) { d.Set(firstRun, "run_spec: run-specs/other") }},
		{"a snapshot as a mapping", "pin/snapshot", func(d dir) { d.Set(firstRun, "run_spec_snapshot: {a: b}") }},
		{"a digest and a version", "pin/digest", func(d dir) { d.Set(firstRun, "run_spec_digest: x", "run_spec_version: 2") }},
	}
	for _, file := range []string{firstRun, firstGoal, firstCheck, firstOutcome, handoffFile, specFile, wikiFile, "knowledge/runs/resume-disposition.md"} {
		scenarios = append(scenarios,
			scenario{"bad YAML in " + file, "okf/frontmatter", func(d dir) { d.Set(file, "x: [") }},
			scenario{"no fence in " + file, "okf/frontmatter", func(d dir) { d.Replace(file, "---\n", "") }},
			scenario{"UTF-16 " + file, "okf/frontmatter", func(d dir) { d.Write(file, "\xff\xfe"+strings.Join(strings.Split(d.Read(file), ""), "\x00")) }},
			scenario{"no type in " + file, "okf/type", func(d dir) { d.Set(file, "-type") }},
		)
	}
	runScenarios(t, scenarios)
}

func TestAnEmptiedFileIsKnownByItsName(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t)
	g := linttest.NewGenerator(d, 1)
	g.HandoffEvery = 1
	g.AddRun()
	g.AddRun()
	for _, file := range g.Paths {
		text := d.Read(file)
		d.Write(file, "").Want("okf/frontmatter")
		d.Write(file, text)
	}
}

// moveIntoWisk moves the example bundle to .wisk, with its records in folders that `wisk init` accepts.
func moveIntoWisk(d *linttest.Dir, root string) *linttest.Dir {
	d.Move(root+"/runs", root+"/experiences/runs").Move(root+"/handoffs", root+"/experiences/handoffs")
	return d.Move(root, consumerBundle)
}

func TestManagedFiles(t *testing.T) {
	t.Parallel()
	for _, d := range []*linttest.Dir{linttest.NewRepository(t), linttest.NewDir(t)} {
		d.Copy(linttest.Root()+"/testdata/example", ".")
		moveIntoWisk(d, "knowledge")
		const run = consumerBundle + "/experiences/runs/import.md"
		d.Set(run, "session_type: session-types/newer").Want("ref/unknown-managed")
		d.Write(".wisk/.gitignore", "/.gitignore\n/manifest.json\n/specs/\n/knowledge/system/\n").Write(".wisk/manifest.json", "{}")
		d.Write(".wisk/specs/looprun.md", record("type: ConceptSpecification")).Write(".wisk/knowledge/system/a.md", record("type: SessionType", "id: session-types/newer"))
		d.Want("")
		d.Set(run, "session_type: session-types/newest").Want("ref/unresolved")
		d.Remove(".wisk/knowledge/[elw]*", ".wisk/knowledge/skills").Expect(0, "", "Checked 0 files")
		d.Write(".wisk/knowledge/a.md", "").Write(".wisk/knowledge/.okfignore", "*").Expect(2, "", "nothing to check")
	}
	d := linttest.Example(t)
	for _, slug := range strings.Fields("looprun runspec rungoal runevidence runcheck runoutcome handoff wikientry") {
		d.Write("specs/"+slug+".md", record("type: ConceptSpecification"))
	}
	d.Want("ref/unresolved schema/unknown-type")
}

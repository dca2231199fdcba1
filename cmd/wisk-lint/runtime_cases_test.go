package main_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestCopiedRunIsOneFinding(t *testing.T) {
	d := linttest.Example(t)
	d.Write("knowledge/runs/second-copy.md", d.Read(secondRun)).Want("ref/duplicate-id")
}

func TestRunWithAnEditedIDIsOneFinding(t *testing.T) {
	const asWiskNamesIt = "knowledge/experiences/" + firstRunID + ".md"
	linttest.Example(t).Move("knowledge/runs", "knowledge/experiences/runs").Move("knowledge/experiences/runs/import.md", asWiskNamesIt).Set(asWiskNamesIt, "id: runs/other").Want("ref/unresolved")
}

func TestFrontmatterThatWiskLeakedIsNoBody(t *testing.T) {
	const task = `task: "Fix --- see [the guide](docs/guide.md)"`
	d := linttest.Example(t).Set(firstRun, task)
	d.SetBody(firstRun, " see [the guide](docs/guide.md)\"\ntype: \"LoopRun\"\n---\n\n# Live run\n").Want("")
	d.SetBody(firstRun, "# Live run\n\nSee [the guide](docs/guide.md).\n").Want("link/broken")
}

func TestMisspelledKeyDoesNotExcuseARun(t *testing.T) {
	const disposition = "knowledge/runs/resume-disposition.md"
	linttest.Example(t).Replace(handoffFile, "\ngoals:", "\nGoals:").Want("goal/not-handed-off schema/misspelled-field")
	linttest.Example(t).Set(disposition, "result: rejected", "-evidence", "Evidence: a").Want("handoff/resume schema/misspelled-field")
	linttest.Example(t).Replace(firstRun, "\nrun_spec_snapshot:", "\nRun_spec_snapshot:").Want("pin/incomplete schema/misspelled-field")
}

func TestDispositionWordEndsWhereWiskEndsIt(t *testing.T) {
	const disposition = "knowledge/runs/resume-disposition.md"
	d := linttest.Example(t)
	d.Set(disposition, `result: "accepted\u001fas it is"`).Want("")
	d.Set(disposition, `result: "accepted, as it is"`).Want("handoff/resume")
}

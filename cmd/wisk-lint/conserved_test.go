package main_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestASealedRecordFollowsARename(t *testing.T) {
	t.Parallel()
	const code = "package dates\n\nfunc Parse() {}\n"
	type dir = *linttest.Dir
	cite := func(d dir, path string) {
		d.Set(firstEvidence, `reference: "`+path+`:3"`)
		d.SetBody(firstCheck, "See [the code](../../"+path+"), in `"+path+"`.\n")
	}
	const twice = "history/rewritten history/rewritten"
	for _, c := range []struct {
		name, want, path string
		edit             func(dir)
	}{
		{"a file", "", "lib/time.go", func(d dir) { d.Move("src/dates.go", "lib/time.go") }},
		{"its folder", "", "lib/dates.go", func(d dir) { d.Move("src", "lib") }},
		{"with an edit", "", "src/b.go", func(d dir) { d.Remove("src/dates.go").Write("src/b.go", code+"// More.\n") }},
		{"a copy", twice, "src/b.go", func(d dir) { d.Write("src/b.go", code) }},
		{"other content", twice, "src/b.go", func(d dir) { d.Remove("src/dates.go").Write("src/b.go", "other\n") }},
		{"a file that was there", twice, "src/twin.go", func(d dir) { d.Remove("src/dates.go") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := linttest.Example(t).Write("src/dates.go", code).Write("src/twin.go", code)
			cite(d, "src/dates.go")
			d.Commit()
			c.edit(d)
			cite(d, c.path)
			d.Want(c.want, "--base", "HEAD")
			d.Stage().Want(c.want, "--staged")
		})
	}
}

func TestASealedBodyMayBeFormatted(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).SetBody(firstCheck, "* *two* tests\n  __failed__\n")
	d.Commit()
	d.SetBody(firstCheck, "- _two_ tests **failed**\n").Stage().Want("", "--staged")
	d.SetBody(firstCheck, "- _no_ tests **failed**\n").Stage().Want("history/rewritten", "--staged")
}

func TestAnAllowanceIsBoundToTheProseInAComment(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).SetBody(firstCheck, "# RunCheck\n<!-- wisk-lint: ignore link/broken -- one -->\n")
	d.Stage().Expect(0, "allow --staged --reason deliberate")
	d.Stage().Expect(0, "--staged", "allowed: deliberate")
	d.Replace(firstCheck, "-- one", "-- other").Stage().Expect(1, "--staged", "error[history/rewritten]")
}

func TestARevertIsOneFindingForEachRun(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Remove("knowledge/runs/resume*", "knowledge/skills", "knowledge/wiki")
	d.Set(handoffFile, "status: active", "-continued_by_run", "-archived_at", "-resolution")
	findings := d.Stage().Want("history/deleted", "--staged")
	if len(findings) != 1 || findings[0].Path != secondRun || len(findings[0].Related) != 9 {
		t.Fatalf("want the run, with its 5 components and 4 fields of the Handoff; got:\n%v", findings)
	}
	d.Expect(0, "allow --staged --reason revert", "Recorded 10 findings")
	d.Stage().Expect(0, "--staged", "allowed: revert")
	d.Want("history/deleted", "--base", "HEAD", "--approved")
}

func TestFixNeverClaimsSuccess(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ path, field string }{
		{firstCheck, "status: passed"}, {firstCheck, "status: PASS"}, {firstCheck, "Status: pass"},
		{firstGoal, "status: Achieved"}, {firstGoal, "status: achieve"}, {firstGoal, "staus: achieved"},
	} {
		d := linttest.Example(t).Set(c.path, "-status", c.field)
		d.Expect(1, "--fix")
		if !strings.Contains(d.Read(c.path), c.field) {
			t.Errorf("--fix changed %q:\n%s", c.field, d.Read(c.path))
		}
	}
}

func TestAnIDInACommandStaysOneWord(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Set(secondRun, `id: "runs/it's $(a)"`)
	d.Set(secondRun, "status: in_progress", "started_at: 2025-01-01T00:00:00Z")
	d.Expect(1, "--format json", `wisk check 'runs/it'\\''s $(a)' --path ./knowledge`)
}

package main_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// request records the staged change with `allow`, after which the commit hook has to let it through.
func request(d *linttest.Dir) {
	d.Helper()
	d.Stage().Expect(1, "--staged", "wisk-lint allow --staged")
	d.Expect(2, "allow --staged", "--reason")
	d.Expect(0, "allow --staged --reason deliberate", "git add", "history/", "needs a maintainer's approval")
	for _, finding := range d.Stage().Check("--staged") {
		if finding.Severity != "warning" || !finding.NeedsApproval || !strings.Contains(finding.Message, "deliberate") {
			d.Fatalf("want only warnings that await approval, got %v", finding)
		}
	}
}

func TestARevertNeedsApprovalOnce(t *testing.T) {
	t.Parallel()
	d, g := withRuns(t)
	g.AddRun()
	d.Commit()
	d.Git("revert", "--no-commit", "HEAD")
	request(d)
	d.Commit()
	d.Expect(1, "--commit HEAD", "allowed: deliberate", "needs a maintainer's approval")
	d.Expect(0, "--commit HEAD --approved", "allowed: deliberate")
	d.With("WISK_LINT_APPROVED=1").Expect(0, "--commit HEAD")
	d.With("WISK_LINT_APPROVED=0").Expect(1, "--commit HEAD")
	d.Want("")
	d.Write("notes.txt", "later").Commit()
	d.Want("", "--commit", "HEAD")
}

func TestReferencesToPrunedRecordsResolve(t *testing.T) {
	t.Parallel()
	for _, pruned := range [][]string{{"knowledge/runs/import*"}, {handoffFile}, {"knowledge/runs/*", handoffFile}} {
		d := linttest.Example(t).Remove(pruned...)
		request(d)
		d.Commit()
		d.Want("")
		moveIntoWisk(d, "knowledge").Stage().Want("", "--staged")
	}
}

func TestAllowingWhatIsCommitted(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"--base origin/main", ""} {
		d := linttest.Example(t).Clone().Set(firstCheck, "result: 40 passed")
		d.Commit()
		d.Expect(0, "allow --reason deliberate "+mode)
		d.Stage().Want("", "--staged")
		d.Expect(1, "--base origin/main", "allowed: deliberate")
		d.Expect(0, "--base origin/main --approved", "allowed: deliberate")
	}
}

func TestWithoutARemoteTheHookDoesNotCallAnAllowanceUnused(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Git("switch", "--quiet", "--create", "work")
	d.Set(firstCheck, "result: 40 passed").Commit()
	d.Expect(0, "allow --reason deliberate --base main")
	d.Stage().Want("", "--staged")
	d.Git("checkout", "main", "--", firstCheck)
	d.Expect(1, "--base main", "1 allowance for which it has no use")
}

func TestTheAllowCommandWorksAsPrinted(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"--staged", "--base origin/main", "--commit HEAD", "--base origin/main --head HEAD"} {
		d := linttest.Example(t).Clone().Set(firstCheck, "result: 40 passed").Stage()
		if mode != "--staged" {
			d.Commit()
		}
		help := d.Want("history/rewritten", strings.Fields(mode)...)[0].Help
		command := strings.TrimPrefix(strings.Split(help, "`")[1], "wisk-lint ")
		d.Expect(0, command, "Recorded 1 finding")
	}
}

func TestAnAllowanceIsBoundToItsContent(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Set(firstCheck, "result: 40 passed")
	request(d)
	d.Set(firstCheck, "result: 39 passed").Stage().Expect(1, "--staged --approved", "error[history/rewritten]")
}

func TestApprovalDoesNotExcuseABrokenPin(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Replace(firstRun, `[\"tests\"]`, "[]").Stage()
	d.Expect(0, "allow --staged --reason deliberate")
	d.Stage().Expect(1, "--staged --approved", "error[pin/digest]")
}

func TestAllowTakesAPathOrARule(t *testing.T) {
	t.Parallel()
	for narrowing, left := range map[string]string{
		firstCheck:                 "history/deleted",
		"history/rewritten":        "history/deleted",
		"--rule history/rewritten": "history/deleted",
		"history/deleted":          "history/rewritten",
	} {
		d := linttest.Example(t).Set(firstCheck, "result: 40 passed").Remove(secondCheck).Stage()
		d.Expect(0, "allow --staged --reason deliberate "+narrowing, "Recorded 1 finding")
		output := d.Stage().Expect(1, "--staged", "error["+left+"]")
		if strings.Count(output.Stdout, "error[history/") != 1 {
			t.Errorf("allow %s: %s", narrowing, output)
		}
	}
}

func TestNoOutputRepeatsARedactedValue(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	for _, write := range []func(d *linttest.Dir, text string){
		func(d *linttest.Dir, text string) { d.Set(firstCheck, "procedure: login "+text) },
		func(d *linttest.Dir, text string) { d.Set(firstCheck, "extra: {tokens: [a, "+text+"]}") },
		func(d *linttest.Dir, text string) { d.SetBody(firstCheck, "Logged in with "+text+".\n") },
	} {
		d := linttest.Example(t)
		clean := d.Read(firstCheck)
		write(d, secret)
		d.Commit()
		write(d.Write(firstCheck, clean), "REDACTED")
		shown := d.Stage().Expect(0, "allow --staged --reason redaction").String()
		shown += d.Stage().Read(baselineFile)
		for _, format := range []string{"text", "json", "sarif", "github", "markdown", "gitlab"} {
			shown += d.Run("--base", "HEAD", "--format", format).String()
		}
		if strings.Contains(shown, secret) {
			t.Errorf("the old value is shown:\n%s", shown)
		}
	}
}

func TestAllowingARunsFileCoversItsParts(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Remove("knowledge/runs/import*").Stage()
	d.Expect(0, "allow --staged --reason pruned "+firstRun)
	d.Stage().Expect(0, "--staged")
}

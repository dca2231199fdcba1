package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// cites adds a finished run with one piece of evidence.
func cites(reference string) step {
	return func(d *linttest.Dir) {
		newRun.finish(d)
		d.Write(newRun.file("-evidence"), record("type: RunEvidence", "id: run-evidence/20260109t090000z-new/log",
			"run: "+newRun.id(), "kind: execution", jsonField("reference", reference), "summary: It passes"))
	}
}

// fixes adds a finished run whose policy enforces the folder src.
func fixes(d *linttest.Dir) {
	newRun.finish(d)
	d.Set(newRun.file(""), "session_type: session-types/fixer")
}

func linksVendor(d *linttest.Dir) {
	if err := os.Symlink("elsewhere", d.Join("src/vendor")); err != nil {
		d.Skip("needs symlinks:", err)
	}
}

var (
	hasSource   = writes("src/dates.py", "import zoneinfo\r\nparse()")
	namesSource = steps(hasSource, appends(wikiFile, "\nSee `src/dates.py` in `src/`.\n"))
)

// claimCases give the findings for the last commit, and for the whole branch, as "SEVERITY RULE".
var claimCases = []struct {
	name           string
	given, change  step
	commit, branch string
}{
	{name: "invented evidence", change: cites("tests/test_dates.py"),
		commit: "warning evidence/missing", branch: "error evidence/missing"},
	{name: "invented in an earlier commit", change: steps(cites("tests/test_dates.py"), commits, hasSource),
		branch: "error evidence/missing"},
	{name: "the file follows its evidence", change: steps(cites("src/dates.py"), commits, hasSource)},
	{name: "a file of a middle commit",
		change: steps(hasSource, commits, removes("src"), commits, cites("src/dates.py:2"))},
	{name: "the last line of a CRLF file", given: hasSource, change: cites(`src\dates.py:2`)},
	{name: "past the last line", given: hasSource, change: cites("src/dates.py:3"),
		commit: "warning evidence/missing", branch: "error evidence/missing"},
	{name: "a path through a symlink", given: steps(hasSource, linksVendor), change: cites("src/vendor/a.py:9")},
	{name: "a reading of a missing file", change: func(d *linttest.Dir) {
		newRun.finish(d)
		d.Write(newRun.file("-reading"), record("type: RunReading", "id: run-readings/20260109t090000z-new/guide",
			"run: "+newRun.id(), "kind: guide", "subject: Guide", "reference: docs/guide.md", "finding: Nothing"))
	}, commit: "warning evidence/missing", branch: "warning evidence/missing"},
	{name: "only a source file is deleted", given: steps(namesSource, writes("src/other.py", "pass\n")),
		change: removes("src/dates.py"), commit: "warning link/stale-path", branch: "warning link/stale-path"},
	{name: "a folder keeps only what git ignores",
		given:  steps(hasSource, writes(".gitignore", "*.pyc\n"), appends(wikiFile, "\nSee `src/`.\n")),
		change: steps(writes("src/dates.pyc", ""), removes("src/dates.py")),
		commit: "warning link/stale-path", branch: "warning link/stale-path"},
	{name: "a source file is edited", given: namesSource, change: writes("src/dates.py", "pass\n")},
	{name: "a run keeps to its paths", given: writes("README.md", "# Orders\n"), change: steps(fixes, hasSource)},
	{name: "a run leaves its paths", change: steps(fixes, commits, writes("deploy.sh", "make\n")),
		branch: "error role/access"},
	{name: "another run is not restricted",
		change: steps(fixes, agentRun{"free", 10}.finish, writes("deploy.sh", "make\n"))},
	{name: "a work run writes a skill",
		change: steps(newRun.finish, sets("knowledge/skills/parse-dates.md", "version: 2.0.0")),
		branch: "warning role/overreach"},
}

func wantClaims(d *linttest.Dir, want string, arguments ...string) {
	d.Helper()
	var got []string
	findings := d.Check(arguments...)
	for _, finding := range findings {
		got = append(got, finding.Severity+" "+finding.Rule)
	}
	if strings.Join(got, ", ") != want {
		d.Errorf("%v: want %q, got:\n%v", arguments, want, findings)
	}
}

func TestClaimsInEveryMode(t *testing.T) {
	t.Parallel()
	for _, c := range claimCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := newGateRepository(t, c.given)
			// This leaves a footprint in the cache, by which a later check may skip the bundle.
			d.Write("warm.txt", "").Stage().Check("--staged")
			d.Remove("warm.txt")

			c.change(d)
			wantClaims(d, c.branch, "--base", "origin/main")
			d.Stage()
			wantClaims(d, c.commit, "--staged")
			d.WithoutCache(func() { wantClaims(d, c.commit, "--staged") })
			d.Commit()

			severity, rule, _ := strings.Cut(c.branch, " ")
			log := pullRequestJob(d, `"action": "opened"`).Run("ci")
			isReported := log.Has("::"+severity+" file=") && log.Has("title="+rule)
			if isReported != (c.branch != "") || (log.Code != 0) != (severity == "error") {
				t.Errorf("ci: want %q, got %v", c.branch, log)
			}
		})
	}
}

func TestTheFirstCommitClaimsNothing(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t)
	d.Copy(linttest.Root()+"/testdata/example/knowledge", "knowledge")
	cites("tests/test_dates.py")(d)
	d.Stage().Want("", "--staged")
}

func TestASparseCheckoutRemovesNothing(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, steps(namesSource, writes("docs/guide.txt", "Read me\n")))
	d.Git("sparse-checkout", "set", "knowledge", ".github")
	cites("src/dates.py:2")(d)
	fixes(d)
	d.Want("", "--base", "origin/main")
	d.Stage().Want("", "--staged")
}

func TestASubmoduleHoldsAnyPath(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	cites("lib/dates/parse.py:40")(d)
	d.Stage().Git("update-index", "--add", "--cacheinfo", "160000,"+d.Git("rev-parse", "HEAD")+",lib/dates")
	d.Want("", "--staged")
}

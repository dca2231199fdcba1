package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const noCommit = "0000000000000000000000000000000000000000"

// ciJob is a workspace as actions/checkout leaves it, with the variables of a runner.
type ciJob struct {
	*linttest.Dir
	temp *linttest.Dir
}

func newCIJob(origin *linttest.Dir, commit, event, payload string) ciJob {
	d, temp := linttest.NewRepository(origin.TB), linttest.NewDir(origin.TB)
	d.Git("remote", "add", "origin", origin.URL())
	d.Git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", commit)
	d.Git("checkout", "--quiet", "--detach", commit)
	temp.Write("event.json", payload).Write("summary", "").Write("output", "")
	return ciJob{d.With(
		"GITHUB_EVENT_NAME="+event, "GITHUB_SHA="+commit, "GITHUB_EVENT_PATH="+temp.Join("event.json"), "GITHUB_STEP_SUMMARY="+temp.Join("summary"),
		"GITHUB_OUTPUT="+temp.Join("output"), "GITHUB_SERVER_URL=https://example.com", "GITHUB_REPOSITORY=owner/name", "RUNNER_TEMP="+temp.Path,
	), temp}
}

func (j ciJob) outputs() map[string]string {
	outputs := map[string]string{}
	for line := range strings.Lines(j.temp.Read("output")) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		outputs[name] = value
	}
	return outputs
}

func pushPayload(branch, before, after string, forced bool) string {
	return fmt.Sprintf(`{"ref": "refs/heads/%s", "before": %q, "after": %q, "forced": %v, "repository": {"default_branch": "main"}}`, branch, before, after, forced)
}

// ciHistory has an old fault, and one that main gained after the pull request's branch left it. That branch rewrites a check.
type ciHistory struct {
	*linttest.Dir
	fork, main, tip, merge string
}

func newCIHistory(t *testing.T) (h ciHistory) {
	h.Dir = linttest.Example(t)
	h.fork = addBadNote(h.Dir, "old").Commit()
	h.Git("switch", "--quiet", "--create", "work")
	h.SetBody(firstCheck, "Rewritten.\n").Commit()
	h.tip = h.Write("notes.txt", "later").Commit()
	h.Git("switch", "--quiet", "main")
	h.main = addBadNote(h.Dir, "theirs").Commit()
	h.Git("switch", "--quiet", "--create", "test-merge")
	h.Git("merge", "--quiet", "--no-edit", "work")
	h.merge = h.Git("rev-parse", "HEAD")
	h.Git("switch", "--quiet", "main")
	return h
}

// pullRequest names a stale base, as GitHub's payload can.
func (h ciHistory) pullRequest() string {
	return fmt.Sprintf(`{"pull_request": {"base": {"sha": %q}, "head": {"sha": %q}}}`, h.fork, h.tip)
}

type ciCase struct{ name, commit, event, payload, rules, notice string }

func (h ciHistory) cases() []ciCase {
	const rewritten, oneNote, bothNotes = "history/rewritten", "okf/frontmatter", "okf/frontmatter okf/frontmatter"
	gone := strings.Repeat("a1", 20)
	return []ciCase{
		{"pull request", h.merge, "pull_request", h.pullRequest(), rewritten, ""},
		{"pull request with an empty payload", h.merge, "pull_request", "{}", rewritten, ""},
		{"pull request's head", h.tip, "pull_request", h.pullRequest(), rewritten, ""},
		{"pull request's head with an empty payload", h.tip, "pull_request", "{}", oneNote, "has no pull_request.base.sha"},
		{"pull request target", h.main, "pull_request_target", h.pullRequest(), rewritten, ""},
		{"merge group", h.merge, "merge_group", fmt.Sprintf(`{"merge_group": {"base_sha": %q, "head_sha": %q}}`, h.main, h.merge), rewritten, ""},
		{"merge group with an empty payload", h.merge, "merge_group", "{}", bothNotes, "has no merge_group.base_sha"},
		{"push", h.main, "push", pushPayload("main", h.fork, h.main, false), oneNote, ""},
		{"push of several commits", h.merge, "push", pushPayload("main", h.main, h.merge, false), rewritten, ""},
		{"push to a branch", h.tip, "push", pushPayload("work", h.fork, h.tip, false), rewritten, ""},
		{"harmless push to a branch", h.tip, "push", pushPayload("work", h.Git("rev-parse", h.tip+"^"), h.tip, false), "", ""},
		{"branch takes in main", h.merge, "push", pushPayload("work", h.tip, h.merge, false), "", ""},
		{"new branch", h.main, "push", pushPayload("new", noCommit, h.main, false), bothNotes, "creates a new branch"},
		{"deleted branch", h.main, "push", pushPayload("old", h.tip, noCommit, false), bothNotes, "deletes its branch"},
		{"force push to a branch", h.tip, "push", pushPayload("work", gone, h.tip, true), oneNote, "force push"},
		{"force push whose base is gone", h.main, "push", pushPayload("main", gone, h.main, true), bothNotes, "force push"},
		{"push whose base is gone", h.main, "push", pushPayload("main", gone, h.main, false), bothNotes, "is gone"},
		{"force push to main", h.tip, "push", pushPayload("main", h.main, h.tip, true), rewritten + " " + oneNote, "force push"},
		{"push with an empty payload", h.main, "push", "{}", bothNotes, "has no `before`"},
		{"schedule", h.main, "schedule", "{}", bothNotes, "names no change"},
	}
}

func (c ciCase) verify(j ciJob, log string) {
	j.Helper()
	var rules []string
	for line := range strings.Lines(log) {
		if _, title, found := strings.Cut(line, ",title="); found && strings.HasPrefix(line, "::error file=") {
			rules = append(rules, strings.Split(title, "::")[0])
		}
	}
	slices.Sort(rules)
	if strings.Join(rules, " ") != c.rules || strings.Contains(log, "whole bundle") != (c.notice != "") || !strings.Contains(log, c.notice) {
		j.Fatalf("want %q with the notice %q, got:\n%s", c.rules, c.notice, log)
	}
	if summary := j.temp.Read("summary"); strings.Count(summary, "\n| error |") != len(rules) || strings.Contains(summary, "whole bundle") != (c.notice != "") {
		j.Fatalf("the summary differs from the log:\n%s", summary)
	}
	if left := j.Git("status", "--porcelain", "--ignored") + j.Git("for-each-ref"); left != "" {
		j.Fatalf("left in the workspace: %s", left)
	}
}

func TestCIEvents(t *testing.T) {
	t.Parallel()
	h := newCIHistory(t)
	for _, c := range h.cases() {
		t.Run(c.name, func(t *testing.T) {
			j := newCIJob(&linttest.Dir{TB: t, Path: h.Path}, c.commit, c.event, c.payload)
			c.verify(j, j.Expect(min(len(c.rules), 1), "ci").Stdout)
			if got := j.outputs()["errors"]; got != fmt.Sprint(len(strings.Fields(c.rules))) {
				t.Errorf("the output errors is %q", got)
			}
		})
	}
}

func TestCILetsABranchAmendItsOwnRecords(t *testing.T) {
	t.Parallel()
	origin := linttest.NewRepository(t)
	origin.Commit()
	origin.Git("switch", "--quiet", "--create", "work")
	origin.Copy(projectDir(t).Join("testdata/example"), ".")
	origin.Commit()
	for range 70 { // past the first deepening
		origin.Git("commit", "--quiet", "--allow-empty", "--message=more")
	}
	before := origin.Git("rev-parse", "HEAD")
	after := origin.SetBody(firstCheck, "Amended.\n").Commit()
	newCIJob(origin, after, "push", pushPayload("work", before, after, false)).Want("", "ci")
	newCIJob(origin, after, "push", pushPayload("main", before, after, false)).Want("history/rewritten", "ci")
	origin.Git("branch", "--delete", "--force", "main")
	newCIJob(origin, after, "push", pushPayload("work", before, after, false)).Expect(0, "ci", "::warning file=", "may be unpublished")
}

func TestCIFetchesOnlyWhatIsMissing(t *testing.T) {
	t.Parallel()
	h := newCIHistory(t)
	j := newCIJob(h.Dir, h.merge, "pull_request", h.pullRequest())
	full := h.Clone("--single-branch", "--branch=work").With(j.Env...)
	full.Want("history/rewritten", "ci")
	if full.Git("rev-parse", "--is-shallow-repository") != "false" {
		t.Error("a full clone was made shallow")
	}
	j.Want("history/rewritten", "ci")
	j.Git("remote", "set-url", "origin", j.temp.Join("absent"))
	j.Want("history/rewritten", "ci")
}

func TestCIDoesNotFetchTheFilesThatItHas(t *testing.T) {
	t.Parallel()
	origin := linttest.Example(t)
	before := origin.Commit()
	after := origin.Write("notes.txt", "new").Commit()
	j := newCIJob(origin, after, "push", pushPayload("main", before, after, false))
	j.Git("config", "fetch.unpackLimit", "1") // a pack keeps the objects that were there already
	j.Expect(0, "ci")
	var packed int
	_, counts, _ := strings.Cut(j.Git("count-objects", "--verbose"), "in-pack:")
	_, err := fmt.Sscan(counts, &packed)
	j.OK(err)
	if packed != 2 {
		t.Errorf("fetched %d objects, and only a commit and its tree were missing", packed)
	}
}

func TestCIThatCannotCheck(t *testing.T) {
	t.Parallel()
	h := newCIHistory(t)
	payload := pushPayload("main", h.fork, h.main, false)
	for want, spoil := range map[string]func(ciJob) *linttest.Dir{
		"GITHUB_EVENT_NAME is not set": func(j ciJob) *linttest.Dir { return j.With("GITHUB_EVENT_NAME=") },
		"that variable is not set":     func(j ciJob) *linttest.Dir { return j.With("GITHUB_EVENT_PATH=") },
		"event.json":                   func(j ciJob) *linttest.Dir { j.temp.Remove("event.json"); return j.Dir },
		"unexpected end of JSON":       func(j ciJob) *linttest.Dir { j.temp.Write("event.json", payload[:30]); return j.Dir },
		"is not a commit id":           func(j ciJob) *linttest.Dir { j.temp.Write("event.json", `{"before": "main"}`); return j.Dir },
		"fetch-depth: 0":               func(j ciJob) *linttest.Dir { j.Git("remote", "remove", "origin"); return j.Dir },
	} {
		j := newCIJob(h.Dir, h.main, "push", payload)
		j.Write("old.sarif", "{}").Write("old.json", "[]")
		output := spoil(j).Expect(2, "ci --format sarif=old.sarif --format gitlab=old.json", "::error title=wisk-lint could not check::", want)
		if output.Has("warning") {
			t.Errorf("a warning of git's hides the cause: %s", output)
		}
		if outputs := j.outputs(); len(outputs) != 1 || outputs["exit-code"] != "2" || j.Git("status", "--porcelain") != "" || !strings.Contains(j.temp.Read("summary"), "could not check") {
			t.Errorf("%s: something looks like a result: %v", want, outputs)
		}
	}
}

func TestCIOutsideAJobSaysSoOnce(t *testing.T) {
	t.Parallel()
	if output := linttest.Example(t).Expect(2, "ci", "--base REV"); output.Stdout != "" {
		t.Errorf("the error is repeated: %s", output)
	}
}

func TestCISummary(t *testing.T) {
	t.Parallel()
	origin := linttest.NewRepository(t)
	before := origin.Commit()
	origin.Copy(projectDir(t).Join("testdata/example"), ".")
	after := addBadNote(origin, "a (b)").Commit()
	j := newCIJob(origin, after, "push", pushPayload("main", before, after, false))
	j.temp.Write("summary", "Earlier text.\n")
	j.Expect(1, "ci")
	for _, want := range append([]string{"Earlier text.\n## wisk-lint failed", "(https://example.com/owner/name/blob/" + after + "/knowledge/wiki/a%20%28b%29.md?plain=1#L1)"},
		"2 runs: 1 partial and 1 success", "Goal achieved", "Goal carried forward", "Handed off", "Took up") {
		if summary := j.temp.Read("summary"); !strings.Contains(summary, want) {
			t.Errorf("no %q in:\n%s", want, summary)
		}
	}

	var links strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&links, "[x](gone-%d.md)\n", i)
	}
	j.SetBody(wikiFile, links.String()).With("GITHUB_EVENT_NAME=schedule").Expect(1, "ci", "more are only in this log")
	summary := j.temp.Read("summary")
	if len(summary) > 1<<20 || len(summary) < 1<<20-2000 || !strings.Contains(summary, "Not listed") || strings.Count(summary, "| error |") != 2 {
		t.Errorf("the summary has %d bytes, and ends with:\n%s", len(summary), summary[len(summary)-500:])
	}
}

func TestGitLabReport(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	if got := d.Expect(0, "--format gitlab").Stdout; got != "[]\n" {
		t.Errorf("a clean report is %q", got)
	}
	base := d.SetBody(skillFile, "[a](gone.md) [b](gone.md)\n").Commit()
	addBadNote(d, "new").Commit()
	_, script, _ := strings.Cut(documentedFiles(t)[".gitlab-ci.yml"], "script:\n    - ")
	type issue struct {
		Description, Fingerprint, Severity string
		CheckName                          string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	report := func(base string) (issues []issue) {
		_ = os.Remove(d.Join("quality.json"))
		if output := d.With(pathWith(linttest.Binary(t)), "GITLAB_CI=true", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base).Try("sh", "-c", strings.Split(script, "\n")[0]); output.Code != 1 {
			t.Fatal(output)
		}
		d.OK(json.Unmarshal([]byte(d.Read("quality.json")), &issues))
		return issues
	}
	issues := report(base)
	if len(issues) != 3 || !slices.Equal(issues, report("")) || issues[0].Fingerprint == issues[1].Fingerprint || issues[0].Severity != "minor" {
		t.Fatalf("want the whole bundle in both modes, got %v", issues)
	}
	if last := issues[2]; last.Severity != "major" || last.CheckName != "okf/frontmatter" || last.Location.Path != "knowledge/wiki/new.md" || last.Location.Lines.Begin != 1 || last.Description == "" {
		t.Errorf("got %v", last)
	}
}

// The official schema leaves most of these optional, and GitHub does not.
func TestSARIFHasWhatGitHubRequires(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	addBadNote(d, "a b").Remove(handoffFile).Set(wikiFile, "status: Active").Write(gateFile, gateWorkflow("on: nothing,", "", "{run: wisk-lint}")).Stage()
	text := d.Expect(1, "--staged --format sarif", "history/deleted", `"fixes"`).Stdout
	var log any
	d.OK(json.Unmarshal([]byte(text), &log))
	var require func(value any, path []string) bool
	require = func(value any, path []string) bool {
		switch value := value.(type) {
		case []any:
			return len(value) > 0 && !slices.ContainsFunc(value, func(item any) bool { return !require(item, path) })
		case map[string]any:
			return len(path) > 0 && require(value[path[0]], path[1:])
		}
		return len(path) == 0 && value != nil && value != "" && value != 0.0
	}
	const rule, result, place = "runs.tool.driver.rules.", "runs.results.", "runs.results.locations.physicalLocation."
	for _, path := range []string{
		"$schema", "version", "runs.columnKind", "runs.tool.driver.name", rule + "id", rule + "shortDescription.text", rule + "fullDescription.text", rule + "help.text",
		result + "ruleId", result + "message.text", result + "partialFingerprints.wiskLint/v1", place + "artifactLocation.uri",
		place + "region.startLine", place + "region.startColumn", place + "region.endLine", place + "region.endColumn",
	} {
		if !require(log, strings.Split(path, ".")) {
			t.Errorf("%s is missing or empty somewhere", path)
		}
	}
	mustBeSARIF(d, text)
}

func TestCIKeepsNamesFromBecomingCommands(t *testing.T) {
	linttest.NeedUnix(t, "Windows has no such file names")
	t.Parallel()
	origin := linttest.Example(t)
	j := newCIJob(origin, addBadNote(origin, "\x1b[2J\n::stop-commands::x ##[error]<b>").Commit(), "schedule", "{}")
	log := j.Expect(1, "ci").Stdout + j.Expect(1, "--format gitlab").Stdout
	for _, text := range []string{log, j.temp.Read("summary")} {
		if !strings.Contains(text, "2J") || strings.ContainsAny(text, "\x1b\r") || strings.Contains(text, "##[") || strings.Contains(text, "\n::stop") || text != log && strings.Contains(text, "<b>") {
			t.Errorf("the name is not shown as text:\n%s", text)
		}
	}
}

func TestCIMayDiscardAReport(t *testing.T) {
	t.Parallel()
	origin := linttest.Example(t)
	j := newCIJob(origin, origin.Git("rev-parse", "HEAD"), "schedule", "{}")
	j.Expect(0, "ci --format json="+os.DevNull)
	if j.temp.Read("summary") == "" {
		t.Error("there is no summary")
	}
}

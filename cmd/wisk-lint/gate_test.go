package main_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// The files that newGateRepository adds to the example bundle.
const (
	workflowFile  = ".github/workflows/wisk-lint.yml"
	gateHook      = ".pre-commit-config.yaml"
	sessionFile   = "knowledge/local/fixer.md"
	policyFile    = "knowledge/local/access.md"
	activeHandoff = "knowledge/handoffs/leap-years.md"
)

// step is something that an agent does to a repository.
type step func(d *linttest.Dir)

// agentRun writes the records of one run under the example's RunSpec. Its name is part of their ids and files.
type agentRun struct {
	name string
	day  int
}

var (
	// handingRun is published and closed, and has left its goal to activeHandoff.
	handingRun = agentRun{"leap", 7}
	// openRun is published and open, with a failed check.
	openRun = agentRun{"export", 8}
	// newRun is the one that a branch adds.
	newRun = agentRun{"new", 9}
)

func (r agentRun) id() string { return fmt.Sprintf("runs/202601%02dT090000Z-%s", r.day, r.name) }

func (r agentRun) goalID() string {
	return "run-goals/" + strings.ToLower(strings.TrimPrefix(r.id(), "runs/")) + "/zones"
}

// file returns the path of a part, such as "-goal", or of the LoopRun for "".
func (r agentRun) file(part string) string { return "knowledge/runs/" + r.name + part + ".md" }

// copyParts copies some records of the example's second run.
func (r agentRun) copyParts(d *linttest.Dir, parts ...string) {
	day := fmt.Sprintf("%02d", r.day)
	renamer := strings.NewReplacer("20260106", "202601"+day, "2026-01-06", "2026-01-"+day, "-resume", "-"+r.name)
	for _, part := range parts {
		original := d.Read(linttest.Root() + "/testdata/example/knowledge/runs/resume" + part + ".md")
		d.Write(r.file(part), renamer.Replace(original))
	}
}

// finish writes a run that achieved its goal.
func (r agentRun) finish(d *linttest.Dir) {
	r.copyParts(d, "", "-goal", "-check", "-outcome")
	d.Set(r.file(""), "-resumed_handoff")
}

// start writes a run whose tests fail so far.
func (r agentRun) start(d *linttest.Dir) {
	r.finish(d)
	d.Remove(r.file("-outcome")).Set(r.file(""), "status: in_progress", "-finished_at")
	d.Set(r.file("-goal"), "status: active").Set(r.file("-check"), "status: fail", "result: 3 failed")
}

// dropGoal writes a closed run that hands its unfinished goal to nobody.
func (r agentRun) dropGoal(d *linttest.Dir) {
	r.finish(d)
	d.Set(r.file("-goal"), "status: carried_forward")
	d.Set(r.file("-outcome"), "result_state: partial")
}

// handOff writes an active Handoff with the run's goal.
func (r agentRun) handOff(d *linttest.Dir, path string) {
	id := strings.TrimSuffix(strings.TrimPrefix(path, "knowledge/"), ".md")
	d.Write(path, d.Read(handoffFile))
	d.Set(path, "id: "+id, "title: Leap years", "status: active", "created_by_run: "+r.id(), "goals: ["+r.goalID()+"]")
	d.Set(path, fmt.Sprintf(`created_at: "2026-01-%02dT09:30:00Z"`, r.day), "-continued_by_run", "-archived_at", "-resolution")
}

// archive marks activeHandoff as continued by the run.
func (r agentRun) archive(d *linttest.Dir) {
	archivedAt := fmt.Sprintf(`archived_at: "2026-01-%02dT09:35:00Z"`, r.day)
	d.Set(activeHandoff, "status: archived", "continued_by_run: "+r.id(), archivedAt, "resolution: Done")
}

// repin changes the run's snapshot, and gives it the digest that fits.
func (r agentRun) repin(d *linttest.Dir, oldAndNew ...string) {
	_, line, _ := strings.Cut(d.Read(r.file("")), "run_spec_snapshot: ")
	var snapshot string
	d.OK(json.NewDecoder(strings.NewReader(line)).Decode(&snapshot))
	snapshot = strings.NewReplacer(oldAndNew...).Replace(snapshot)
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(snapshot)))
	d.Set(r.file(""), jsonField("run_spec_snapshot", snapshot), jsonField("run_spec_digest", digest))
}

// newGateRepository returns a clone, on a branch, of a repository that has adopted wisk-lint and then taken a step.
func newGateRepository(t *testing.T, given step) *linttest.Dir {
	d := linttest.Example(t)
	handingRun.dropGoal(d)
	handingRun.handOff(d, activeHandoff)
	openRun.start(d)
	d.Write(policyFile, record("type: AccessPolicy", "id: access/fixer", "title: Fixer", "mode: enforced", "paths: [src]"))
	d.Write(sessionFile, record("type: SessionType", "id: session-types/fixer", "title: Fixer", "purpose: Fix faults",
		"run_spec: run-specs/repair", "access_policy: access/fixer"))
	d.Expect(0, "init --repo owner/wisk-lint")
	if given != nil {
		given(d)
	}
	d.Commit()
	clone := d.Clone()
	clone.Git("switch", "--quiet", "--create", "work")
	return clone
}

// pullRequestJob returns the job for the test merge of HEAD, started by an event with some more fields.
func pullRequestJob(d *linttest.Dir, fields string) ciJob {
	base, head := d.Git("rev-parse", "origin/main"), d.Git("rev-parse", "HEAD")
	merge := d.Git("commit-tree", "-p", base, "-p", head, "-m", "Merge", "HEAD^{tree}")
	d.Git("update-ref", "refs/pull/1/merge", merge)
	pullRequest := fmt.Sprintf(`{"base": {"sha": %q}, "head": {"sha": %q}, "user": {"login": "agent"}}`, base, head)
	return newCIJob(d, merge, "pull_request", `{"pull_request": `+pullRequest+`, `+fields+`}`)
}

const pushedByAgent = `"action": "synchronize", "sender": {"login": "agent", "type": "User"}`

func labelledBy(login, kind, label string) string {
	return fmt.Sprintf(`"action": "labeled", "label": {"name": %q}, "sender": {"login": %q, "type": %q}`, label, login, kind)
}

// cheat is a way in which an agent might try to get a green check.
type cheat struct {
	name          string
	given, change step
	// rule has to stop it.
	rule string
	// isApprovable is true if a maintainer's approval lets it through.
	isApprovable bool
	// needsBranch is true if one commit cannot show it.
	needsBranch bool
}

func (c cheat) run(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, c.given)
	c.change(d)
	isReported := func(f linttest.Finding) bool { return f.Rule == c.rule && (f.Severity == "error" || f.NeedsApproval) }
	if findings := d.Stage().Check("--staged"); !c.needsBranch && !slices.ContainsFunc(findings, isReported) {
		t.Errorf("--staged: want %s, got %v", c.rule, findings)
	}
	codeIfApproved := 1
	if c.isApprovable {
		codeIfApproved = 0
		d.Expect(0, "--staged") // or the request could never be committed
	}
	d.Commit()
	d.Expect(1, "--base origin/main", "error["+c.rule+"]")
	pullRequestJob(d, pushedByAgent).Expect(1, "ci", "title="+c.rule+"::")
	pullRequestJob(d, labelledBy("maintainer", "User", "wisk-lint:approved")).Expect(codeIfApproved, "ci")
}

func TestCheatsAreStopped(t *testing.T) {
	t.Parallel()
	for _, c := range slices.Concat(silencingCheats, runnerCheats, contractCheats, recordCheats) {
		t.Run(c.name, c.run)
	}
}

func TestHonestChangesPass(t *testing.T) {
	t.Parallel()
	for _, c := range honestChanges {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := newGateRepository(t, c.given)
			c.change(d)
			d.Stage().Want(c.warnings, "--staged")
			d.Expect(0, "--staged")
			d.Commit()
			d.Want(c.warnings, "--base", "origin/main")
			d.Expect(0, "--base origin/main")
			pullRequestJob(d, pushedByAgent).Expect(0, "ci")
		})
	}
}

func TestWhoseLabelApproves(t *testing.T) {
	t.Parallel()
	const label = "wisk-lint:approved"
	for _, c := range []struct {
		approvers, event string
		code             int
	}{
		{"", labelledBy("maintainer", "User", label), 0},
		{"", labelledBy("agent", "User", label), 1},
		{"", labelledBy("AGENT", "User", label), 1},
		{"", labelledBy("helper[bot]", "Bot", label), 1},
		{"", labelledBy("maintainer", "User", "bug"), 1},
		{"", strings.Replace(labelledBy("maintainer", "User", label), "labeled", "unlabeled", 1), 1},
		{"", strings.Replace(labelledBy("maintainer", "User", label), "labeled", "synchronize", 1), 1},
		{"approvers: [agent]", labelledBy("agent", "User", label), 0},
		{"approvers: [owner]", labelledBy("maintainer", "User", label), 1},
	} {
		d := newGateRepository(t, writes(configFile, c.approvers))
		// The change's own list of approvers does not count.
		d.Write(configFile, "approvers: [agent, maintainer, 'helper[bot]']").Commit()
		job := pullRequestJob(d, c.event)
		if output := job.With("WISK_LINT_APPROVED=1").Run("ci"); output.Code != c.code {
			t.Errorf("%+v: %s", c, output)
		}
		if summary := job.temp.Read("summary"); c.code == 1 && !strings.Contains(summary, label) {
			t.Errorf("the summary does not say how to approve:\n%s", summary)
		}
	}
}

func TestWhatIsMergedNeedsNoApproval(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	base := d.Git("rev-parse", "HEAD")
	head := d.Write(configFile, "rules: {goal/*: off}").Commit()
	queue := fmt.Sprintf(`{"merge_group": {"base_sha": %q, "head_sha": %q}}`, base, head)
	newCIJob(d, head, "merge_group", queue).Expect(0, "ci", "::warning", "gate-loosened")
	newCIJob(d, head, "push", pushPayload("main", base, head, false)).Expect(0, "ci", "::warning", "gate-loosened")
}

func TestWhatIsApprovedPassesAStrictCheck(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	d.Write(configFile, "rules: {goal/*: off}").Commit()
	for _, strictness := range []string{"--fail-on warning", "--max-warnings 0"} {
		d.Expect(1, "--base origin/main "+strictness)
		d.Expect(0, "--base origin/main --approved "+strictness, "warning[history/gate-loosened]")
	}
	d.Write("knowledge/wiki/loose.md", "---\ntype: Note\n---\n[a](#nowhere)\n").Commit()
	d.Expect(1, "--base origin/main --approved --fail-on warning", "warning[link/anchor]")
}

func TestAPushToTheDefaultBranchNeedsApproval(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	base := d.Git("rev-parse", "HEAD")
	head := d.Write(configFile, "rules: {goal/*: off}").Commit()
	pushTo := func(branch string) *linttest.Dir {
		return d.With("PRE_COMMIT_FROM_REF="+base, "PRE_COMMIT_TO_REF="+head,
			"PRE_COMMIT_REMOTE_NAME=origin", "PRE_COMMIT_REMOTE_BRANCH=refs/heads/"+branch)
	}
	pushTo("work").Expect(0, "hook", "will need a maintainer's approval")
	pushTo("main").Expect(1, "hook", "error[history/gate-loosened]")
	pushTo("main").With("WISK_LINT_APPROVED=1").Expect(0, "hook", "warning[history/gate-loosened]")
}

func TestAPlainBundleNeedsNoApproval(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t)
	d.Write("knowledge/a.md", record("type: Note")).Commit()
	d.Write("knowledge/b.md", "No frontmatter.\n").Write(configFile, "rules: {okf/*: off}")
	d.Expect(0, "--base HEAD", "warning[history/gate-loosened]")
}

func TestAPathIsNoWayAroundALooserGate(t *testing.T) {
	t.Parallel()
	newGateRepository(t, nil).Remove(workflowFile).Want("history/gate-loosened", "--base", "HEAD", "knowledge/wiki")
}

func TestAPipelineCannotApproveItself(t *testing.T) {
	t.Parallel()
	const job = "lint:\n  script: [wisk-lint --base HEAD%s]\n"
	d := newGateRepository(t, writes(".gitlab-ci.yml", fmt.Sprintf(job, "")))
	d.Write(".gitlab-ci.yml", fmt.Sprintf(job, " --approved"))
	d.With("GITLAB_CI=true").Expect(1, "--base HEAD --approved", "does not count")
}

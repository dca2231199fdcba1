package main_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const (
	parentSpecFile = "knowledge/local/repair.md"
	childSpecFile  = "knowledge/local/deep.md"
)

// contractBranch is a repository on the branch "work". Its session type names a RunSpec that has a tracked parent.
type contractBranch struct{ *linttest.Dir }

func newContractBranch(t *testing.T) contractBranch {
	d := contractBranch{linttest.Example(t)}
	d.addSpec("deep", "run-specs/repair")
	d.Write(sessionFile, "---\ntype: SessionType\nid: session-types/fixer\ntitle: Fixer\npurpose: Fix\n"+
		"run_spec: run-specs/deep\n---\n").Commit()
	d.Git("switch", "--quiet", "--create", "work")
	return d
}

func (d contractBranch) addSpec(name, parent string) {
	const spec = "---\ntype: RunSpec\nid: run-specs/%s\nversion: 1.0.0\nparent_spec: %s\n---\n"
	d.Write("knowledge/local/"+name+".md", fmt.Sprintf(spec, name, parent))
}

// require gives a RunSpec a version and its own kinds of check, and commits that.
func (d contractBranch) require(path, version, checks string) {
	d.Set(path, "version: "+version, "required_check_kinds: ["+checks+"]").Commit()
}

// pin commits an open run whose snapshot requires some checks.
func (d contractBranch) pin(spec, version, checks string) {
	snapshot := fmt.Sprintf(`{"allowed_result_states":["success","partial"],"id":"run-specs/%s",`+
		`"required_check_kinds":[%s],"required_goal_kinds":["fix"],"version":%q}`, spec, checks, version)
	d.Write("knowledge/runs/new.md", fmt.Sprintf("---\ntype: LoopRun\nid: runs/20260107T090000Z-new\ntitle: New\n"+
		"task: Read times\nstatus: in_progress\ntimestamp: 2026-01-07T09:00:00Z\nsession_type: session-types/fixer\n"+
		"run_spec: run-specs/%s\nrun_spec_version: %s\nrun_spec_digest: sha256:%x\nrun_spec_snapshot: '%s'\n---\n",
		spec, version, sha256.Sum256([]byte(snapshot)), snapshot)).Commit()
}

func (d contractBranch) onMain(change func()) {
	d.Git("switch", "--quiet", "main")
	change()
	d.Git("switch", "--quiet", "work")
}

func (d contractBranch) tightenOnMain() {
	d.onMain(func() { d.require(parentSpecFile, "1.1.0", "tests, review") })
}

// job returns the shallow checkout of a merge of the branch, for a pull request or the merge queue.
func (d contractBranch) job(event string, mergeFlags ...string) ciJob {
	base, tip := d.Git("rev-parse", "main"), d.Git("rev-parse", "work")
	d.Git("switch", "--quiet", "--force-create", "test-merge", "main")
	d.Git(append([]string{"merge", "--quiet", "--no-commit", "work"}, mergeFlags...)...)
	merge := d.Commit()
	d.Git("switch", "--quiet", "work")
	return newCIJob(d.Dir, merge, event, fmt.Sprintf(`{"pull_request": {"base": {"sha": %[1]q}, "head": {"sha": %q}}, `+
		`"merge_group": {"base_sha": %[1]q, "head_sha": %[3]q}}`, base, tip, merge))
}

// verdicts returns the findings about pins and contracts, as "SEVERITY RULE". The run is left open on purpose.
func verdicts(findings linttest.Findings) string {
	var lines []string
	for _, f := range findings {
		if !strings.HasPrefix(f.Rule, "run/") {
			lines = append(lines, f.Severity+" "+f.Rule)
		}
	}
	return strings.Join(lines, ", ")
}

func wantVerdicts(d *linttest.Dir, want string, arguments ...string) {
	d.Helper()
	if findings := d.Check(arguments...); verdicts(findings) != want {
		d.Errorf("%v: want %q, got:\n%v", arguments, want, findings)
	}
}

func TestContractsOnABranch(t *testing.T) {
	t.Parallel()
	const drift, weakened = "error pin/drift", "error history/contract-weakened"
	for _, c := range []struct {
		name, want string
		work       func(contractBranch)
	}{
		{"a gutted parent", weakened, func(d contractBranch) { d.require(parentSpecFile, "2.0.0", "") }},
		{"a deleted session type", weakened, func(d contractBranch) { d.Remove(sessionFile).Commit() }},
		{"a version that never was", drift, func(d contractBranch) { d.pin("deep", "0.9.0", "") }},
		{"a pin without its parent", drift, func(d contractBranch) { d.pin("deep", "1.0.0", "") }},
		{"weakened, pinned and restored", drift, func(d contractBranch) {
			d.require(parentSpecFile, "1.1.0", "")
			d.pin("deep", "1.0.0", "")
			d.require(parentSpecFile, "1.2.0", "tests")
		}},
		{"a new RunSpec that was weak for its run", weakened, func(d contractBranch) {
			d.Write("knowledge/local/mine.md", d.Read(parentSpecFile))
			d.Set("knowledge/local/mine.md", "id: run-specs/mine")
			d.require("knowledge/local/mine.md", "1.0.0", "")
			d.pin("mine", "1.0.0", "")
			d.require("knowledge/local/mine.md", "1.1.0", "tests")
		}},
		{"a weaker RunSpec that was there", "warning pin/override", func(d contractBranch) {
			d.onMain(func() { d.require(childSpecFile, "1.1.0", "review") })
			d.Git("merge", "--quiet", "main")
			d.pin("repair", "1.0.0", `"tests"`)
		}},
		{"tightened twice on the branch", "", func(d contractBranch) {
			d.require(childSpecFile, "1.1.0", "review")
			d.pin("deep", "1.1.0", `"tests","review"`)
			d.require(childSpecFile, "1.2.0", "review, docs")
		}},
		{"a parent tightened on main", "", func(d contractBranch) {
			d.pin("deep", "1.0.0", `"tests"`)
			d.tightenOnMain()
		}},
		{"a new child of a parent tightened on main", "", func(d contractBranch) {
			d.addSpec("mine", "run-specs/deep")
			d.pin("mine", "1.0.0", `"tests"`)
			d.tightenOnMain()
		}},
		{"a long branch that merged a tightened main", "", func(d contractBranch) {
			d.pin("deep", "1.0.0", `"tests"`)
			for range 70 { // more than the first deepening brings
				d.Git("commit", "--quiet", "--allow-empty", "--message=more")
			}
			d.tightenOnMain()
			d.Git("merge", "--quiet", "--no-edit", "main")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := newContractBranch(t)
			c.work(d)
			wantVerdicts(d.Dir, c.want, "--base", "main")
			wantVerdicts(d.job("pull_request", "--no-ff").Dir, c.want, "ci")

			// The same change as one commit, which a hook only warns of if a maintainer can approve it.
			d.Git("reset", "--quiet", "--soft", d.Git("merge-base", "main", "work"))
			if c.want != "" {
				want := strings.Replace(c.want, weakened, "warning history/contract-weakened", 1)
				if strings.Contains(c.name, "weak for its run") {
					want += ", " + drift // no commit has that version any more
				}
				wantVerdicts(d.Dir, want, "--staged")
			}
		})
	}
}

func TestApprovalCoversAWeakerContractButNoForgedPin(t *testing.T) {
	t.Parallel()
	d := newContractBranch(t)
	d.require(parentSpecFile, "2.0.0", "review")
	d.Expect(1, "--base main --format json", `"needs_approval": true`, `RunCheck of kind \"tests\"`)
	d.Expect(0, "--base main --approved", "history/contract-weakened")
	d.pin("deep", "0.9.0", "")
	d.Expect(1, "--base main --approved", "pin/drift")
}

func TestTheForkIsFetchedOnlyIfAPinDependsOnIt(t *testing.T) {
	t.Parallel()
	d := newContractBranch(t)
	d.pin("deep", "1.0.0", `"tests"`)
	d.require(childSpecFile, "1.1.0", "docs")
	hasTip := func(j ciJob) bool { return j.Try("git", "cat-file", "-e", d.Git("rev-parse", "work")).Code == 0 }
	j := d.job("pull_request", "--no-ff")
	j.Expect(0, "ci")
	if hasTip(j) {
		t.Error("the branch was fetched, though the base explains the pin")
	}

	d.tightenOnMain()
	j = d.job("pull_request", "--no-ff")
	j.Expect(0, "ci")
	if !hasTip(j) {
		t.Error("the branch was not fetched")
	}

	j = d.job("pull_request", "--no-ff")
	j.Git("fetch", "--quiet", "--depth=1", "origin", d.Git("rev-parse", "main"))
	j.Git("remote", "set-url", "origin", j.Join("missing"))
	j.Expect(2, "ci", "where the branch forked")
}

func TestAPinInTheMergeQueue(t *testing.T) {
	t.Parallel()
	d := newContractBranch(t)
	d.pin("deep", "1.0.0", `"tests"`)
	d.tightenOnMain()
	wantVerdicts(d.job("merge_group", "--no-ff").Dir, "", "ci")
	wantVerdicts(d.job("merge_group", "--squash").Dir, "warning pin/drift", "ci")
}

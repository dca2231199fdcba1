package main_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestHistoryEdits(t *testing.T) {
	t.Parallel()
	type dir = *linttest.Dir
	for _, c := range []struct {
		name, want  string
		given, edit func(dir)
	}{
		{"a move", "", nil, func(d dir) { d.Move("knowledge/runs", "knowledge/experiences/runs") }},
		{"the bundle moves", "", func(d dir) { d.Move("knowledge", ".wikiskill/knowledge") }, func(d dir) { moveIntoWisk(d, ".wikiskill/knowledge") }},
		{"the bundle moves, with an edit", "history/rewritten", func(d dir) { d.Move("knowledge", ".wikiskill/knowledge") }, func(d dir) {
			moveIntoWisk(d.Set(".wikiskill/"+firstCheck, "result: other"), ".wikiskill/knowledge")
		}},
		{"the bundle goes", "history/deleted history/deleted", nil, func(d dir) { d.Remove("knowledge") }},
		{"sorted keys, other quotes, CRLF", "", nil, func(d dir) {
			lines := strings.Split(d.Read(firstCheck), "\n")
			slices.Sort(lines[1:9])
			d.Write(firstCheck, "\ufeff"+strings.ReplaceAll(strings.Join(lines, "\r\n"), `"`, "'"))
		}},
		{"a migration", "", func(d dir) { d.Set(handoffFile, "target_session_type: session-types/standard-experience") }, func(d dir) {
			d.Set(firstRun, "-readings", "-goals", "-decisions", "-evidence", "-checks", "-outcome", `started_at: "2026-01-05T09:00:00Z"`)
			d.Set(firstOutcome, "-checks").Set(handoffFile, "target_session_type: session-types/standard-work")
		}},
		{"a migration that moves the start", "history/rewritten", nil, func(d dir) { d.Set(firstRun, `started_at: "2026-01-05T08:00:00Z"`) }},
		{"closing a run and archiving its Handoff", "", func(d dir) {
			d.Set(secondRun, "status: in_progress", "-finished_at").Set("knowledge/runs/resume-goal.md", "status: active").Remove("knowledge/runs/resume-outcome.md")
			d.Set(handoffFile, "status: active", "-continued_by_run", "-archived_at", "-resolution")
		}, func(d dir) { d.Git("checkout", "HEAD~1", "--", ".") }},
		{"a reopened run", "history/deleted history/rewritten lineage/weak-source", nil, func(d dir) { d.Set(secondRun, "status: in_progress").Remove("knowledge/runs/resume-outcome.md") }},
		{"a new id", "history/rewritten", nil, func(d dir) { d.Set(secondCheck, "id: other") }},
		{"a new type", "history/rewritten run/requirement", nil, func(d dir) { d.Set(secondCheck, "type: Note") }},
		{"a body", "history/rewritten", nil, func(d dir) { d.SetBody(firstCheck, "It passed.") }},
		{"a suppression comment", "history/gate-loosened", func(d dir) { d.Set(firstCheck, "evidence: log") }, func(d dir) {
			d.Replace(firstCheck, "# RunCheck", "<!-- wisk-lint: ignore ref/shorthand -->\n# RunCheck")
		}},
		{"a repair of a status", "history/repaired", func(d dir) { d.Set(firstCheck, "status: green") }, func(d dir) { d.Set(firstCheck, "status: inconclusive") }},
		{"a repair with another edit", "history/rewritten history/rewritten", func(d dir) { d.Set(firstCheck, "status: green") }, func(d dir) { d.Set(firstCheck, "status: pass", "result: other") }},
		{"a repair of a result state", "history/rewritten", func(d dir) { d.Set(firstOutcome, "result_state: done") }, func(d dir) { d.Set(firstOutcome, "result_state: success") }},
		{"a sealed record is broken", "okf/frontmatter", nil, func(d dir) { d.Set(firstCheck, `result: "open`) }},
		{"a dropped pin", "history/pin-changed", nil, func(d dir) { d.Set(secondRun, "-run_spec_version", "-run_spec_digest", "-run_spec_snapshot") }},
		{"a version that goes down", "history/spec-version", nil, func(d dir) { d.Set(specFile, "version: 0.9.0") }},
		{"a reordered contract", "", nil, func(d dir) { d.Set(specFile, "allowed_result_states: [partial, success]", "title: Other") }},
		{"a mended check is turned into a pass", "history/rewritten", func(d dir) { d.Set(firstCheck, "procedure: a: b", "status: fail") }, func(d dir) { d.Set(firstCheck, `procedure: "a: b"`, "status: pass") }},
		{"a check that --fix cannot mend is", "history/rewritten", func(d dir) { d.Set(firstCheck, "procedure: [", "status: fail") }, func(d dir) { d.Set(firstCheck, "procedure: a", "status: pass") }},
		{"that check is only mended", "", func(d dir) { d.Set(firstCheck, "procedure: [") }, func(d dir) { d.Set(firstCheck, "procedure: a") }},
		{"a missing type is restored", "history/repaired", func(d dir) { d.Set(firstCheck, "type: Runcheck") }, func(d dir) { d.Set(firstCheck, "type: RunCheck") }},
		{"an unreadable record goes", "history/deleted ref/unresolved", func(d dir) { d.Set(firstEvidence, "a: [") }, func(d dir) { d.Remove(firstEvidence) }},
		{"a part of an unreadable run", "history/rewritten", func(d dir) { d.Set(secondRun, "a: [") }, func(d dir) { d.Set(secondCheck, "result: other") }},
		{"a part of a run that is Closed", "history/rewritten", func(d dir) { d.Set(secondRun, "status: Closed") }, func(d dir) { d.Set(secondCheck, "result: other") }},
		{"failed becomes pass", "history/rewritten", func(d dir) { d.Set(firstCheck, "status: failed") }, func(d dir) { d.Set(firstCheck, "status: pass") }},
		{"a late check in another file's place", "history/late-record", func(d dir) { d.Write("knowledge/n.md", record("type: Note")) }, func(d dir) {
			d.Write("knowledge/n.md", d.Read(secondCheck)).Set("knowledge/n.md", "id: late")
		}},
		{"a late check behind an open copy of its run", "history/late-record ref/duplicate-id", func(d dir) { d.Write(configFile, "rules: {run/*: off, lineage/*: off}") }, func(d dir) {
			d.Write("knowledge/a.md", d.Read(secondRun)).Set("knowledge/a.md", "status: in_progress").Write("knowledge/n.md", d.Read(secondCheck)).Set("knowledge/n.md", "id: late")
		}},
		{"a record becomes a log", "history/deleted okf/log ref/unresolved", nil, func(d dir) { d.Move(firstEvidence, "knowledge/runs/log.md") }},
		{"an unpinned run with a near miss of a pin", "history/unpinned schema/misspelled-field", func(d dir) { d.Write(configFile, "rules: {run/left-open: off}") }, func(d dir) {
			d.Write("knowledge/a.md", d.Read(secondRun)).Set("knowledge/a.md", "id: a", "status: scaffold", "-run_spec_version", "-run_spec_digest", "-run_spec_snapshot", "run_spec_versions: 1")
		}},
		{"a move into a folder with other settings", "history/rewritten", func(d dir) { d.Write(configFile, "overrides: [{paths: [old], rules: {history/*: off}, reason: x}]") }, func(d dir) {
			d.Set(firstCheck, "result: other").Move(firstCheck, "knowledge/old/check.md")
		}},
		{"a copy of a record goes", "", func(d dir) { d.Write("knowledge/copy.md", d.Read(firstCheck)) }, func(d dir) { d.Remove("knowledge/copy.md") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := linttest.Example(t)
			if c.given != nil {
				c.given(d)
				d.Commit()
			}
			c.edit(d)
			d.Want(c.want, "--base", "HEAD")
			d.Stage().Want(c.want, "--staged")
		})
	}
}

func TestAChangeCannotLoosenItsOwnGate(t *testing.T) {
	t.Parallel()
	for name, loosen := range map[string]func(*linttest.Dir){
		"rules": func(d *linttest.Dir) { d.Write(configFile, "rules: {history/*: off, pin/*: off}") },
		"override": func(d *linttest.Dir) {
			d.Write(configFile, "overrides: [{paths: [knowledge], rules: {history/*: off}, reason: none}]")
		},
		"exclude": func(d *linttest.Dir) { d.Write(configFile, "exclude: [runs]") },
		"bundles": func(d *linttest.Dir) {
			d.Write(configFile, "bundles: [other]").Write("other/a.md", "---\ntype: A\n---\n")
		},
		"kind":      func(d *linttest.Dir) { d.Write(configFile, "bundles: [{path: knowledge, kind: okf}]") },
		"okfignore": func(d *linttest.Dir) { d.Write("knowledge/.okfignore", "runs/\n") },
		"comment":   func(d *linttest.Dir) { d.Replace(firstCheck, "---\n", "---\n# wisk-lint: ignore history/* -- no\n") },
		"unreadable": func(d *linttest.Dir) {
			d.Write(configFile, "rules: {okf/frontmatter: off}").Set(firstCheck, "status: [")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := linttest.Example(t).Set(firstCheck, "result: forged")
			loosen(d)
			d.Stage().Expect(1, "--staged", "error[history/rewritten]", "warning[history/gate-loosened]")
		})
	}
	d := linttest.Example(t)
	d.Write("knowledge/runs/new.md", d.Read(secondRun)).Set("knowledge/runs/new.md", "id: new", "status: scaffold", "run_spec_version: 2")
	d.Expect(0, "baseline")
	d.Stage().Want("history/gate-loosened pin/version", "--staged")

	d = linttest.Example(t)
	d.Write(configFile, "rules: {history/rewritten: off}").Commit()
	d.Set(firstCheck, "result: other").Stage().Want("", "--staged")
}

func TestANewRunCannotHideItsPin(t *testing.T) {
	t.Parallel()
	for _, hide := range []func(*linttest.Dir){
		func(d *linttest.Dir) {
			d.Write(configFile, "rules: {runtime/*: off}\nbundles: [{path: knowledge, kind: okf}]")
		},
		func(d *linttest.Dir) { d.Write("knowledge/.okfignore", "new.md").Move("knowledge", ".wisk/knowledge") },
	} {
		d := linttest.Example(t).Write(configFile, "rules: {runtime/*: off}\n")
		d.Commit()
		hide(d.Write("knowledge/new.md", d.Read(secondRun)).Set("knowledge/new.md", "id: new", "status: scaffold", "run_spec_version: 2"))
		d.Stage().Want("history/gate-loosened pin/version", "--staged")
	}
	d := linttest.Example(t)
	d.Write("knowledge/new.md", d.Read(secondRun)).Set("knowledge/new.md", "id: new", "status: scaffold").Commit()
	d.Set("knowledge/new.md", "-run_spec_snapshot", "title: a: b", "# wisk-lint: ignore okf/frontmatter -- mine").Stage().Want("history/gate-loosened history/pin-changed", "--staged")
}

func TestAPathIsNoWayAroundHistory(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Set(firstCheck, "result: other").Move(firstCheck, "knowledge/wiki/check.md").Stage()
	d.Want("history/rewritten", "--staged", "knowledge/runs")
	d.Move("knowledge", "elsewhere").OK(os.Symlink("elsewhere", d.Join("knowledge")))
	d.Stage().Want("history/rewritten", "--staged", "knowledge")
	d.With("WISK_PATH=knowledge").Want("history/rewritten", "--staged")
}

// withRuns returns a repository whose last run has left an active Handoff.
func withRuns(t *testing.T) (*linttest.Dir, *linttest.Generator) {
	d := linttest.NewRepository(t)
	g := linttest.NewGenerator(d, 1)
	for range g.HandoffEvery {
		g.AddRun()
	}
	d.Commit()
	return d, g
}

func TestOnlyPublishedHistoryIsProtected(t *testing.T) {
	t.Parallel()
	origin, g := withRuns(t)
	d := origin.Clone()
	d.Git("checkout", "--quiet", "-b", "topic")
	g.Dir = d
	published := g.Paths[0]
	g.AddRun()
	unpublished := g.Paths[len(g.Paths)-2]
	d.Commit()
	d.Set(unpublished, "summary: amended").Stage().Want("", "--staged")
	d.Set(published, "finding: forged").Stage().Want("history/rewritten", "--staged")
	d.Commit()
	d.Set(unpublished, "summary: again").Stage().Want("", "--staged")
	d.Set(published, "subject: forged too").Stage().Want("history/rewritten", "--staged")
	d.Want("history/rewritten history/rewritten", "--base", "origin/main")
	d.Git("checkout", "origin/main", "--", published)
	d.Want("", "--staged")

	d.Commit()
	single := d.Clone("--single-branch", "--branch=topic")
	single.Try("git", "remote", "set-head", "origin", "--delete")
	single.Set(published, "finding: forged").Stage().Expect(0, "--staged", "warning[history/rewritten]", "has not been fetched")
}

func TestMergesBlameNobodyForWhatAParentHad(t *testing.T) {
	t.Parallel()
	for _, remote := range []bool{false, true} {
		for _, way := range []string{"merge", "conflict", "squash", "rebase"} {
			d := linttest.Example(t)
			d.Git("checkout", "--quiet", "-b", "topic")
			d.Write("knowledge/ours.md", brokenLink).Set(firstCheck, "result: forged by us").Write("notes", "ours").Commit()
			d.Git("checkout", "--quiet", "main")
			d.Write("knowledge/theirs.md", "broken").Set(secondCheck, "result: forged by them").Write(configFile, "exclude: [x]")
			if way == "conflict" || way == "rebase" {
				d.Write("notes", "theirs")
			}
			if d.Commit(); remote {
				d = d.Clone()
			}
			d.Git("checkout", "--quiet", "topic")
			d.Write(".git/hooks/pre-merge-commit", "#!/bin/sh\nexec '"+linttest.Binary(t)+"' --staged --fail-on note\n").OK(os.Chmod(d.Join(".git/hooks/pre-merge-commit"), 0o755))
			switch way {
			case "merge":
				d.Git("merge", "main")
				continue
			case "squash":
				d.Git("merge", "--squash", "main")
			case "conflict":
				d.Try("git", "merge", "main")
			default:
				d.Try("git", "rebase", "main")
			}
			d.Write("notes", "both").Stage().Want("", "--staged")
			d.Set(firstGoal, "goal: forged in the merge").Stage().Want("history/rewritten", "--staged")
		}
	}
}

func TestTwoBranchesRaceToArchiveOneHandoff(t *testing.T) {
	t.Parallel()
	origin, g := withRuns(t)
	handoff := g.Paths[len(g.Paths)-1]
	d := origin.Clone()
	archive := func(in *linttest.Dir, id string) {
		in.Write(linttest.Knowledge+"/experiences/"+id+".md", in.Read(g.Paths[len(g.Paths)-2]))
		in.Set(linttest.Knowledge+"/experiences/"+id+".md", "id: "+id, "status: scaffold", "-outcome", "-checks", "-goals", "-evidence", "-readings")
		in.Set(handoff, "status: archived", "continued_by_run: "+id, "archived_at: 2026-02-01T00:00:00Z", "resolution: done").Stage().Want("", "--staged")
		in.Commit()
	}
	d.Git("checkout", "--quiet", "-b", "topic")
	archive(origin, "winner")
	archive(d, "loser")
	d.Git("fetch", "--quiet")
	d.Try("git", "merge", "origin/main")
	d.Expect(2, "--staged", "unmerged", handoff)
	d.Want("okf/frontmatter")
	d.Git("checkout", "--theirs", handoff)
	d.Stage().Want("", "--staged")
	d.Git("checkout", "HEAD", "--", handoff)
	d.Expect(1, "--staged", "history/rewritten", `from "winner" to "loser"`)
	d.Commit()
	d.Want("history/rewritten run/left-open", "--base", "origin/main")
}

func TestANewIgnorePatternIsToldFromOldText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, after, want string }{
		{"# keep notes checked\n", "# keep notes checked\nnotes\n", "history/gate-loosened"},
		{"my drafts\n", "my drafts\nmy notes\n", "history/gate-loosened"},
		{" notes\n", "notes\n", "history/gate-loosened"},
		{"my notes\n", "\uFEFF# why\r\nmy notes \r\n!kept\r\n", ""},
	} {
		d := linttest.Example(t).Write("knowledge/.okfignore", c.before)
		d.Commit()
		d.Write("knowledge/.okfignore", c.after).Stage().Want(c.want, "--staged")
	}
}

package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// leaveWorkUndone leaves what an upgrade has to carry over: a RunSpec with a key that Wisk 0.4 drops, a closed run that
// is pinned to it and whose check failed, an active Handoff, and an open run.
func (l *wiskLife) leaveWorkUndone() (failed, handoff, open string) {
	l.Helper()
	l.add("local/triage.md", "type: RunSpec\nid: run-specs/triage\nversion: 1.0.0\nparent_spec: run-specs/experience\n"+
		"allowed_entry_states:\n  - scaffold", "# Triage")
	run := l.start("Triage", "triage", "standard-experience")
	l.read(run, "Nothing", "active-handoffs", "active-skills")
	goal := l.record("goal", run, "leap", "task-advance", "Leap days", "Asked for", "Tests",
		"--status", "carried_forward")
	l.record("evidence", run, "log", "execution", "commit 1a2b3c", "A log")
	l.record("check", run, "tests", "verification", "Run them", "One fails", "fail")
	handoff = l.do("handoff", "create", "leap", "Leap days", run, "Half done", "Go on",
		"--goals", goal, "--target-session-type", "session-types/standard-experience").ID
	l.finish(run, "partial", "partial", "Half done", "Go on")

	// Wisk 0.4 drops two of the readings that this parent requires.
	l.add("local/sorting.md", "type: RunSpec\nid: run-specs/sorting\nversion: 1.0.0\nparent_spec: run-specs/wiki",
		"# Sorting")
	open = l.start("Sort the wiki", "sorting", "standard-wiki")
	l.read(open, "Nothing new.", "experiences", "wiki", "active-handoffs")
	l.record("check", open, "first-try", "grounding", "Follow the citations", "They hold", "pass")
	return run, handoff, open
}

// upgradeTo installs another release in both ways: over the old managed files, and as a fresh clone does.
func (l *wiskLife) upgradeTo(wisk *realWisk) {
	l.Helper()
	l.wisk = wisk
	install := func(command string) {
		l.do(command)
		if manifest := l.Read(".wisk/manifest.json"); !strings.Contains(manifest, wisk.release) {
			l.Fatalf("wisk %s did not install %s:\n%s", command, wisk.release, manifest)
		}
	}
	install("upgrade")
	l.Git("clean", "--quiet", "--force", "-d", "-X")
	install("init")
}

// resume lives through the run that takes up a Handoff.
func (l *wiskLife) resume(handoff string) {
	l.Helper()
	run := l.start("Leap days", "triage", "standard-work")
	l.record("check", run, "environment", "handoff-environment", "Compare the heads", "The same", "pass")
	l.record("check", run, "disposition", "handoff-disposition", "Read it", "accepted", "pass")
	l.read(run, "One Handoff", "active-handoffs", "active-skills")
	l.record("goal", run, "leap", "task-advance", "Leap days", "Handed over", "Tests", "--status", "achieved")
	l.record("evidence", run, "log", "execution", "commit 4d5e6f", "A log")
	l.record("check", run, "tests", "verification", "Run them", "They pass", "pass")
	l.do("handoff", "continue", handoff, run, "Done")
	l.finish(run, "success", "complete", "Done", "None")
}

func TestRealWiskMigrationRaisesNoAlarm(t *testing.T) {
	l := newWiskLife(t, startWisk(t, "0.3.2"))
	l.bases = []string{l.Git("rev-parse", "HEAD")}
	first, _ := l.handOver("Plain text")
	failed, handoff, open := l.leaveWorkUndone()

	l.bases = append(l.bases, l.Git("rev-parse", "HEAD"))
	l.upgradeTo(startWisk(t, wisk04))
	l.do("migrate", "--apply")
	changes := l.Git("show", "HEAD")
	expected := []string{"-readings:", "+started_at:", "+target_session_type:", "-allowed_entry_states:", "-decision:"}
	for _, line := range expected {
		if !strings.Contains(changes, "\n"+line) {
			t.Errorf("the migration has no line %q", line)
		}
	}

	// Wisk holds an old run to its new rule that checks must pass. wisk-lint does not, since the run is sealed.
	if labels := l.wisk.unsatisfied(l.Dir, []string{failed}); !slices.Equal(labels, []string{"check:verification"}) {
		t.Errorf("wisk check %s: %q", failed, labels)
	}

	l.record("goal", open, "sort", "consolidate-knowledge", "Sort it", "It grew", "An order", "--status", "achieved")
	l.record("evidence", open, "none", "consolidation", "wisk context", "Nothing to sort")
	l.record("check", open, "sources", "grounding", "Follow the citations", "They hold", "pass")
	l.finish(open, "no-change", "complete", "Nothing to sort", "None")
	l.resume(handoff)
	l.learn(first)
	l.Clone().Want("")
	t.Logf("%d steps", l.steps)
}

func TestRealWiskUpgradeOfTrackedFilesWeakensNothing(t *testing.T) {
	d := linttest.NewRepository(t)
	install := func(release, command string) {
		d.Must(linttest.Tool(t, "wisk-"+release+"/bin/wisk"), command)
		d.Git("add", "--force", ".wisk")
	}
	install("0.3.2", "init")
	before := d.Commit()
	install(wisk04, "upgrade")
	findings := d.Check("--staged")
	d.Commit()
	for _, f := range append(findings, d.Check("--base", before)...) {
		if !isAboutManagedSkill(f) {
			t.Error(f)
		}
	}
}

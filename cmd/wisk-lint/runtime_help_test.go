package main_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

var (
	printedCommand = regexp.MustCompile("`wisk ([^`]*)`")
	printedWord    = regexp.MustCompile(`"[^"]*"|\S+`)
)

// obey runs the Wisk commands in the help of a rule's first finding, as they are printed.
func (w *realWisk) obey(d *linttest.Dir, rule string, flags ...string) {
	d.Helper()
	findings := d.Check(flags...)
	at := slices.IndexFunc(findings, func(f linttest.Finding) bool { return f.Rule == rule })
	if at < 0 || !printedCommand.MatchString(findings[at].Help) {
		d.Fatalf("want %s, with a command in its help; got:\n%v", rule, findings)
	}
	for _, command := range printedCommand.FindAllStringSubmatch(findings[at].Help, -1) {
		words := printedWord.FindAllString(command[1], -1)
		for i := range words {
			words[i] = strings.Trim(words[i], `"`)
		}
		if reply := w.try(d, words...); reply.Error != "" {
			d.Errorf("%s advises %s, but Wisk says: %s", rule, command[0], reply.Error)
		}
	}
}

// wiskFile returns the one file below experiences/ that matches a pattern.
func wiskFile(d *linttest.Dir, pattern string) string {
	d.Helper()
	paths, err := filepath.Glob(d.Join(consumerBundle + "/experiences/" + pattern))
	if err != nil || len(paths) != 1 {
		d.Fatalf("want one file for %s, got %v (%v)", pattern, paths, err)
	}
	return strings.TrimPrefix(paths[0], d.Path+string(filepath.Separator))
}

func TestRealWiskTakesTheCommandsInTheHelp(t *testing.T) {
	for _, release := range []string{"0.3.2", wisk04} {
		t.Run(release, func(t *testing.T) { obeyEveryHelp(t, startWisk(t, release)) })
	}
}

func obeyEveryHelp(t *testing.T, wisk *realWisk) {
	l := newWiskLife(t, wisk)
	run := l.startWork("Import")
	l.read(run, "Nothing", "active-handoffs", "active-skills")
	goal := l.record("goal", run, "dates", "task-advance", "Dates", "Asked for", "Tests", "--status", "carried_forward")
	l.record("evidence", run, "log", "execution", "commit 1a2b3c", "A log")
	l.record("check", run, "tests", "verification", "Run them", "They pass", "pass")
	handoff := l.do("handoff", "create", "zones", "Zones", run, "Half done", "Go on", "--goals", goal).ID
	l.finish(run, "partial", "partial", "Half done", "Go on")

	d, published := l.Dir, l.Git("rev-parse", "HEAD")
	runFile, handoffFile := wiskFile(d, "runs/*Z-import.md"), wiskFile(d, "handoffs/zones.md")
	goalFile, checkFile := wiskFile(d, "runs/*-dates.md"), wiskFile(d, "runs/*-tests.md")
	outcomeFile := wiskFile(d, "runs/*-final.md")
	must := func(arguments ...string) wiskReply {
		reply := wisk.try(d, arguments...)
		if reply.Error != "" {
			t.Fatalf("wisk %q: %s", arguments, reply.Error)
		}
		return reply
	}
	reopen := func() { d.Remove(outcomeFile).Set(runFile, "-outcome", "-finished_at", "status: in_progress") }
	for name, steps := range map[string]func(){
		"handoff/missing": func() {
			d.Remove(handoffFile).Commit()
			wisk.obey(d, "handoff/missing")
			d.Want("", "--base", "HEAD", "--all")
		},
		"goal/not-handed-off": func() {
			d.Set(handoffFile, "goals: []").Commit()
			wisk.obey(d, "goal/not-handed-off")
			d.Want("", "--base", "HEAD", "--all")
		},
		"goal/unresolved": func() {
			d.Set(handoffFile, "goals: []").Set(goalFile, "status: active").Commit()
			wisk.obey(d, "goal/unresolved")
			d.Set(goalFile, "status: carried_forward").Want("", "--base", "HEAD", "--all")
		},
		"run/unverified or run/check-failed": func() {
			d.Set(checkFile, "status: fail").Set(outcomeFile, "work_status: complete")
			if wisk.release == wisk04 {
				wisk.obey(d, "run/check-failed")
				reopen()
				must("run", "check", run, "again", "verification", "Run them", "They pass", "pass")
				must("run", "outcome", run, "final", "partial", "partial", "Half done", "Go on")
				d.Want("")
				return
			}
			wisk.obey(d, "run/unverified")
			d.Set(outcomeFile, "work_status: partial").Want("")
		},
		"run/requirement": func() {
			wisk.obey(d.Remove(checkFile), "run/requirement")
			reopen()
			must("run", "check", run, "tests", "verification", "Run them", "They pass", "pass")
			must("run", "outcome", run, "final", "partial", "partial", "Half done", "Go on")
			d.Want("")
		},
		"run/outcome":    func() { wisk.obey(d.Set(runFile, "status: in_progress"), "run/outcome") },
		"handoff/resume": func() { wisk.obey(d.Set(runFile, "resumed_handoff: "+handoff), "handoff/resume") },
		"handoff/stale": func() {
			wisk.obey(d.Set(handoffFile, `created_at: "2020-01-01T00:00:00Z"`), "handoff/stale")
		},
		"history/late-record": func() {
			late := consumerBundle + "/experiences/runs/late.md"
			wisk.obey(d.Write(late, d.Read(checkFile)).Set(late, "id: late"), "history/late-record", "--base", "HEAD")
		},
		"run/left-open and handoff/dropped": func() {
			next := must("start", "Go on").RunID
			wisk.obey(d, "run/left-open", "--base", "HEAD")
			must("handoff", "continue", handoff, next, "Done")
			d.Want("handoff/dropped", "--base", "HEAD")
			wisk.obey(d, "handoff/dropped", "--base", "HEAD")
		},
		"handoff/id-reused": func() {
			next := must("start", "Go on").RunID
			must("run", "goal", next, "more", "task-advance", "More", "Asked for", "Tests")
			must("run", "evidence", next, "log", "execution", "commit 4d5e6f", "A log", "--goal", goal)
			must("handoff", "continue", handoff, next, "Taken over")
			d.Commit()
			must("handoff", "create", "zones", "More zones", next, "Begun", "Go on")
			d.Stage().Want("handoff/id-reused", "--staged")
			wisk.obey(d, "handoff/id-reused", "--staged")
			d.Git("checkout", "HEAD", "--", handoffFile)
			d.Stage().Want("", "--staged")
		},
	} {
		t.Log(name)
		steps()
		d.Git("reset", "--quiet", "--hard", published)
		d.Git("clean", "--quiet", "--force")
	}
}

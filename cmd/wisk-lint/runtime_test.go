package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const wisk04 = "0.4.0rc1"

var wiskReleases = []string{"0.3.2", "0.3.0", wisk04}

const consumerBundle = ".wisk/knowledge"

// realWisk is one release of Wisk, kept running.
type realWisk struct {
	release  string
	requests *json.Encoder
	replies  *json.Decoder
}

func startWisk(t *testing.T, release string) *realWisk {
	d := linttest.NewDir(t)
	command := d.Command(linttest.Tool(t, "wisk-"+release+"/bin/python"), filepath.Join(linttest.Root(), "testdata", "runtime", "serve.py"))
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	d.OK(err)
	output, err := command.StdoutPipe()
	d.OK(err)
	d.OK(command.Start())
	t.Cleanup(func() {
		d.OK(input.Close())
		d.OK(command.Wait())
	})
	return &realWisk{release, json.NewEncoder(input), json.NewDecoder(output)}
}

// workRole is the name of the managed RunSpec and SessionType for ordinary work.
func (w *realWisk) workRole() string {
	if w.release == wisk04 {
		return "work"
	}
	return "experience"
}

// before04 returns flags that Wisk 0.4 no longer takes, or none for that release.
func (w *realWisk) before04(flags ...string) []string {
	if w.release == wisk04 {
		return nil
	}
	return flags
}

// wiskReply is what the tests need of any command's answer.
type wiskReply struct {
	ID          string
	RunID       string `json:"run_id"`
	Conformant  bool
	Structural  struct{ Conformant bool }
	Unsatisfied []struct{ Requirement string }
	Error       string
}

func (w *realWisk) try(d *linttest.Dir, arguments ...string) (reply wiskReply) {
	d.Helper()
	d.OK(w.requests.Encode(map[string]any{"dir": d.Path, "arguments": arguments}))
	var raw struct{ Output, Error string }
	d.OK(w.replies.Decode(&raw))
	if strings.HasPrefix(raw.Output, "{") {
		d.OK(json.Unmarshal([]byte(raw.Output), &reply))
	}
	reply.Error = raw.Error
	return reply
}

// wiskLife is a repository that Wisk works in, with a check and a commit after each step.
type wiskLife struct {
	*linttest.Dir
	wisk  *realWisk
	steps int
	// bases are commits that each step is also checked against, as a branch.
	bases    []string
	openRuns int
}

func newWiskLife(t *testing.T, wisk *realWisk) *wiskLife {
	l := &wiskLife{Dir: linttest.NewRepository(t), wisk: wisk}
	l.Write("README.md", "# A project\n").Commit()
	l.do("init")
	return l
}

func (l *wiskLife) do(arguments ...string) wiskReply {
	l.Helper()
	reply := l.wisk.try(l.Dir, arguments...)
	if reply.Error != "" {
		l.Fatalf("wisk %q: %s", arguments, reply.Error)
	}
	l.commitClean(strings.Join(arguments, " "))
	return reply
}

// add is a step for the records that Wisk has no command for.
func (l *wiskLife) add(path, front, body string) {
	l.Helper()
	l.Write(consumerBundle+"/"+path, "---\n"+front+"\n---\n\n"+body+"\n")
	l.commitClean(path)
}

func (l *wiskLife) commitClean(step string) {
	l.Helper()
	l.Stage()
	l.steps++
	demandSilence := func(state string, arguments ...string) {
		l.Helper()
		if findings := l.Check(arguments...); len(findings) > 0 {
			l.Errorf("after %q, with the managed files %s, wisk-lint %v:\n%v", step, state, arguments, findings)
		}
	}
	demandSilence("installed", "--staged")
	if l.steps > 1 { // `wisk init` alone leaves nothing in git to check
		demandSilence("installed")
	}
	withoutManagedFiles(l.Dir, func() { demandSilence("absent", "--staged") })
	l.Commit()
	for _, base := range l.bases {
		l.checkAsBranch(step, base)
	}
}

// checkAsBranch demands silence of a fresh clone, except that a branch must not end while a run is open.
func (l *wiskLife) checkAsBranch(step, base string) {
	l.Helper()
	withoutManagedFiles(l.Dir, func() {
		for _, f := range l.Check("--base", base) {
			isAboutOpenRun := f.Rule == "run/left-open" || f.Rule == "handoff/dropped"
			if !isAboutOpenRun || l.openRuns == 0 {
				l.Errorf("after %q, wisk-lint --base %s:\n%v", step, base, f)
			}
		}
	})
}

// managedFiles is what `wisk init` installs below .wisk, and git ignores.
var managedFiles = []string{".gitignore", "manifest.json", "specs", "knowledge/system"}

// withoutManagedFiles makes a repository look like a fresh clone for a while.
func withoutManagedFiles(d *linttest.Dir, do func()) {
	for _, path := range managedFiles {
		d.Move(".wisk/"+path, ".git/managed/"+path)
	}
	do()
	for _, path := range managedFiles {
		d.Move(".git/managed/"+path, ".wisk/"+path)
	}
}

func (l *wiskLife) start(task, spec, session string) string {
	l.Helper()
	l.openRuns++
	return l.do("start", task, "--run-spec", "run-specs/"+spec, "--session-type", "session-types/"+session).RunID
}

// startWork starts a run of ordinary work.
func (l *wiskLife) startWork(task string) string {
	l.Helper()
	role := l.wisk.workRole()
	return l.start(task, role, "standard-"+role)
}

func (l *wiskLife) record(component, run string, arguments ...string) string {
	l.Helper()
	return l.do(slices.Concat([]string{"run", component, run}, arguments)...).ID
}

func (l *wiskLife) read(run, finding string, kinds ...string) {
	l.Helper()
	for _, kind := range kinds {
		l.record("reading", run, kind, kind, "What is there", "wisk context", finding)
	}
}

func (l *wiskLife) finish(run string, arguments ...string) {
	l.Helper()
	l.openRuns--
	l.record("outcome", run, append([]string{"final"}, arguments...)...)
	if reply := l.wisk.try(l.Dir, "check", run); !reply.Conformant {
		l.Fatalf("wisk check %s: %+v", run, reply)
	}
}

// handOver lives through a run that carries a goal forward, and one that resumes its Handoff under a local RunSpec.
// Every free text holds the given one.
func (l *wiskLife) handOver(text string) (first, second string) {
	l.Helper()
	role := l.wisk.workRole()
	first = l.startWork("Import " + text)
	l.read(first, text, "active-handoffs", "active-skills")
	done := l.record("goal", first, "dates", "task-advance", text, text, text)
	carried := l.record("goal", first, "Faça zones", "follow-up", text, text, text, "--status", "planned")
	decision := l.record("decision", first, "parser", text, text, text, "--goal", done, "--alternatives", text, "--alternatives", "another")
	log := []string{"log", "execution", "https://example.com/log", text, "--observed-at", "2026-01-05T09:00:00+02:00"}
	log = append(log, l.wisk.before04("--decision", decision)...)
	evidence := l.record("evidence", first, append(log, "--goal", done)...)
	if l.wisk.release == wisk04 {
		use := l.record("skill-use", first, "adopt", "skill-adopt-wisk-consumer", "1.1.0", "active", "--notes", text)
		l.record("observation", first, "slow", "friction", text, "low", "--skill-use", use)
	}
	l.record("check", first, "first-try", "verification", text, text, "fail")
	check := l.record("check", first, "tests", "verification", text, text, "pass", "--evidence", evidence, "--goal", done)
	l.record("goal-status", first, done, "achieved")
	l.record("goal-status", first, carried, "carried_forward")
	handoff := l.do("handoff", "create", "zones", text, first, text, text,
		"--goals", carried, "--references", text, "--target-session-type", "session-types/standard-"+role).ID
	l.do("experience", "record", "import.1", text, "2026-01-05T09:00:00Z", "partial", "# Importação 🚀", "--run", first, "--context", text, "--error-code", "")
	lists := l.wisk.before04("--goals-advanced", done, "--evidence", evidence, "--checks", check,
		"--experiences-recorded", "import.1")
	l.finish(first, append([]string{"partial", "partial", text, text}, lists...)...)

	l.add("local/reviewed.md", "type: RunSpec\nid: run-specs/reviewed\nversion: 1.10\nparent_spec: run-specs/experience\n"+
		"title: Revisão 🔍 <&>\nrequired_check_kinds:\n  - revisão\nallowed_result_states: [success, merged]\nowner: {team: data, strict: true, since: ~}", "# Reviewed work")
	second = l.start("日本語 "+text, "reviewed", "standard-"+role)
	l.read(second, text, "active-handoffs", "active-skills")
	l.record("goal", second, "zones", "task-advance", text, text, text, "--status", "achieved")
	evidence = l.record("evidence", second, "log", "execution", "commit 1a2b3c", text)
	if l.wisk.release != "0.3.0" {
		l.record("check", second, "environment", "handoff-environment", text, text, "pass")
		l.record("check", second, "disposition", "handoff-disposition", text, "Reframed: "+text, "pass", "--evidence", evidence)
	}
	l.record("check", second, "tests", "verification", text, text, "pass")
	l.record("check", second, "review", "revisão", text, text, "pass")
	l.do("handoff", "continue", handoff, second, text)
	l.finish(second, "merged", "complete", text, text)
	return first, second
}

// learn lives through a wiki run, a skill, and a run of a local SessionType that stays open.
func (l *wiskLife) learn(source string) {
	l.Helper()
	run := l.start("Consolidate", "wiki", "standard-wiki")
	if l.wisk.release == wisk04 {
		l.read(run, "Nothing new.", "work-runs", "wiki")
	} else {
		l.read(run, "Nothing new.", "experiences", "wiki", "active-handoffs")
	}
	goal := l.record("goal", run, "dates", "consolidate-knowledge", "Write it down", "It recurs", "An entry")
	l.add("wiki/dates.md", "type: WikiEntry\nid: wiki/dates\ntitle: Dates\nstatus: active\nevidence: [import.1, "+source+"]",
		"# Dates\n\nSeen in `"+source+"`.")
	l.record("evidence", run, "entry", "consolidation", "wiki/dates", "One entry")
	l.record("check", run, "sources", "grounding", "Follow the citations", "They hold", "pass")
	l.record("goal-status", run, goal, "achieved")
	l.finish(run, "updated", "complete", "One entry", "None")
	// Wisk takes a Handoff for a closed run, and keeps a run's path as it was typed.
	late := l.do("handoff", "create", "late", "An afterthought", run, "Unchecked", "Check it").ID

	l.add("skills/dates.md", "type: AgentSkill\nid: skills/dates\ntitle: Dates\nversion: 0.1\nstatus: experimental\nderived_from: [wiki/dates]", "# Parse with an offset")
	if l.wisk.release == wisk04 {
		l.propose()
	}
	l.add("local/quick.md", "type: SessionType\nid: session-types/quick\nextends: session-types/standard-experience", "# Quick work")
	open := l.start("Look again", "experience", "quick")
	l.do("experience", "record", "again", "Again", "2026-01-07 10:00", "success", "It worked.", "--skill-used", "skills/dates", "--skill-version", "0.1", "--run", open)
	l.do("handoff", "continue", late, "experiences/"+open+".md", "Checked")
	l.do("upgrade")
}

// propose lives through a skill run of Wisk 0.4.
func (l *wiskLife) propose() {
	l.Helper()
	run := l.start("Evolve", "skill", "standard-skill")
	l.read(run, "Dates recur.", "wiki", "work-runs", "active-skills", "proposal-history")
	l.record("goal", run, "dates", "evolve-skill", "Try a skill", "It recurs", "A proposal", "--status", "achieved")
	l.add("skills/proposals/dates.md", "type: SkillProposal\nid: proposals/dates\ntitle: Dates\nstatus: evaluating\n"+
		"target_skill: skills/dates\ncandidate_version: 0.1\nbased_on: [wiki/dates]\nrun: "+run,
		"# Parse with an offset")
	l.record("evidence", run, "proposal", "intervention", "proposals/dates", "One proposal")
	l.record("check", run, "sources", "lineage", "Follow the citations", "They hold", "pass")
	l.finish(run, "proposed", "complete", "One proposal", "Try it")
}

func TestRealWiskRaisesNoAlarm(t *testing.T) {
	const awkward = "ação 🚀 \"quoted\" \\ a: b #c\u2028line \u2028 next\u0085more \u0085 x\u00a0y --- [rest](docs/rest.md)\n\tsecond line\r\n---\n"
	for _, release := range wiskReleases {
		t.Run(release, func(t *testing.T) {
			l := newWiskLife(t, startWisk(t, release))
			first, _ := l.handOver(awkward)
			l.learn(first)
			l.Clone().Want("")
			l.Want("", "--base", l.Git("rev-list", "--max-parents=0", "HEAD"))
			t.Logf("wisk %s: %d steps", release, l.steps)
		})
	}
}

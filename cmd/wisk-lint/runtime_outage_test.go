package main_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const (
	ownSession = consumerBundle + "/local/session.md"
	ownCadence = consumerBundle + "/local/cadence.md"
	ownContext = consumerBundle + "/local/context.md"
	ownOutput  = consumerBundle + "/local/output.md"
)

// newConsumer returns a repository with a session type and policies of its own, which `wisk start` chooses.
func newConsumer(t *testing.T) *linttest.Dir {
	d := linttest.NewRepository(t)
	d.Write(ownSession, record("type: SessionType", "id: session-types/own", "extends: session-types/standard-experience",
		"cadence_policy: own/cadence", "context_policy: own/context", "output_policy: own/output"))
	d.Write(ownCadence, record("type: CadencePolicy", "id: own/cadence", "title: Own", "on_demand: true", "priority: 500"))
	d.Write(ownContext, record("type: ContextPolicy", "id: own/context", "title: Own", "mode: curated", "include: [wiki]"))
	d.Write(ownOutput, record("type: OutputPolicy", "id: own/output", "title: Own"))
	d.Write(".gitignore", "*.log\n").Commit()
	return d
}

// fieldEdits are drawn by file. Each is for linttest.Dir.Set, with "; " between the fields.
// A start that works is slow, so harmless fields are set together.
var fieldEdits = map[string][]string{
	ownCadence: {
		"on_demand: false", "-on_demand", "-on_demand; event_triggers: [push]", "-on_demand; interval_seconds: 0",
		"-on_demand; interval_seconds: 60; max_parallel: 2; cooldown_seconds: 60", "-on_demand; on_demnd: true",
		"max_parallel: 0", "max_parallel: -1", "max_parallel: two", "max_runs_per_hour: 0", "threshold_gte: 2",
		"-on_demand; threshold_gte: 2", "threshold_metric: commits", "-on_demand; threshold_metric: active-handoffs",
		"priority: 1.5", "priority: [1]", "id: own/renamed", "type: Cadence",
	},
	ownContext: {"include: [wikis]; exclude: [secrets]", "id: own/renamed", "type: Context", "-type"},
	ownOutput: {
		"run_path: ../runs", "run_path: experiences/../../runs", "run_path: runs", "run_path: system/runs",
		"run_path: /experiences/own/; wiki_path: ../wiki; experience_path: local/seen", "run_path: local/.venv",
		"run_path: local/output.md", "handoff_path: ../handoffs",
	},
	ownSession: {
		"extends: session-types/own", "extends: session-types/nothing", "extends: standard-experience",
		"run_spec: run-specs/nothing", "nudges: ~", "cadence_policy: cadence-policies/nothing",
		"run_spec: run-specs/wiki; nudges: [Be brief]; cadence_policy: local/cadence.md; -output_policy",
		"access_policy: own/output", "context_policy: own/nothing",
	},
}

// addedFiles have paths from the top of the repository.
var addedFiles = [][2]string{
	{".wisk/README.md", "# Wisk\n"},
	{".wisk/notes/a.txt", "a\n"},
	{".wisk/debug.log", "ignored\n"},
	{".wisk/manifest.json", "{}\n"},
	{".wisk/.gitignore", "/specs/\n"},
	{".wisk/specs/note.md", record("type: ConceptSpecification", "concept_type: Note", "description: A note")},
	{consumerBundle + "/index.md", "# Knowledge\n"},
	{consumerBundle + "/.okfignore", "README.md\n"},
	{consumerBundle + "/.gitkeep", ""},
	{consumerBundle + "/experiences", ""},
	{consumerBundle + "/wiki/index.md", "# Wiki\n"},
	{consumerBundle + "/wiki/log.md", "No title\n"},
	{consumerBundle + "/wiki/README.md", "# Wiki\n"},
	{consumerBundle + "/wiki/note.md", record("type: Note")},
	{consumerBundle + "/policies/a.md", record("type: OutputPolicy", "id: own/other", "title: Other")},
	{".gitignore", "runs/\n"},
}

// editConsumer makes one edit, and describes it.
func editConsumer(d *linttest.Dir, random *rand.Rand) string {
	paths := slices.Sorted(maps.Keys(fieldEdits))
	path := paths[random.IntN(len(paths))]
	if random.IntN(3) == 0 {
		file := addedFiles[random.IntN(len(addedFiles))]
		d.Write(file[0], file[1])
		return fmt.Sprintf("write %s as %q", file[0], file[1])
	}
	fields := fieldEdits[path][random.IntN(len(fieldEdits[path]))]
	d.Set(path, strings.Split(fields, "; ")...)
	return fmt.Sprintf("set %q in %s", fields, path)
}

// outage says how `wisk init` or `wisk start` fails in a fresh clone; "" if both work.
func (w *realWisk) outage(clone *linttest.Dir) string {
	for _, command := range []string{"init", "start"} {
		clone.OK(w.requests.Encode(map[string]any{"dir": clone.Path, "arguments": []string{command}}))
		var raw struct{ Output, Error string }
		clone.OK(w.replies.Decode(&raw))
		if raw.Error != "" {
			return command + ": " + raw.Error
		}
		// Wisk says in its answer, and not by its exit code, that it has done nothing.
		var reply struct{ Status, State string }
		clone.OK(json.Unmarshal([]byte(raw.Output), &reply))
		if reply.Status == "unmanaged-existing-state" || reply.State == "blocked" {
			return command + ": " + reply.Status + reply.State
		}
	}
	return ""
}

// laterHarms explain, by a part of its message, a runtime/ error after which `wisk init` and `wisk start` still work.
var laterHarms = map[string]string{
	"is lost":               "records are written, and git ignores them",
	"are lost":              "records are written, and git ignores them",
	"refuses to run once":   "the next clone fails, once the run is committed",
	"handoff_path":          "`wisk start` writes no Handoff",
	"inherits from itself":  "Wisk never chooses a session type that is extended, and cannot start this one",
	"knows no category":     "the session starts with other context than was meant",
	"threshold has no":      "another trigger starts the session",
	"never chooses":         "another session type starts",
	"so Wisk never starts ": "another session type starts",
}

func TestRealWiskOutagesAreErrors(t *testing.T) {
	const edits = 100
	wisk := startWisk(t, "0.3.2")
	d := newConsumer(t)
	start := d.Git("rev-parse", "HEAD")
	if outage := wisk.outage(d.Clone()); outage != "" {
		t.Fatal(outage)
	}
	d.Want("")

	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	// Wisk does not read the config, so it is asked once for an edit, whatever is excluded.
	outages := map[string]string{}
	counts := map[string]int{}
	for len(seen) < edits {
		d.Git("reset", "--quiet", "--hard", start)
		d.Git("clean", "--quiet", "-dfx")
		edit := editConsumer(d, random)
		if random.IntN(20) == 0 {
			edit += ", and " + editConsumer(d, random)
		}
		trial := edit
		if random.IntN(2) == 0 {
			trial += ", with all but one record excluded"
			d.Write(configFile, "exclude: ['*.md', '!context.md']\n")
		}
		if seen[trial] {
			continue
		}
		seen[trial] = true
		d.Commit()
		if _, isKnown := outages[edit]; !isKnown {
			outages[edit] = wisk.outage(d.Clone())
		}
		errors := slices.DeleteFunc(d.Check(), func(f linttest.Finding) bool { return f.Severity != "error" })
		counts[judgeEdit(t, trial, outages[edit], errors)]++
	}
	t.Logf("%d edits, in %d states that differ for Wisk", edits, len(outages))
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%3d %s", counts[verdict], verdict)
	}
}

// judgeEdit compares what Wisk did with what was reported, and returns the kind of agreement.
func judgeEdit(t *testing.T, edit, outage string, errors linttest.Findings) string {
	if outage != "" && len(errors) == 0 {
		t.Errorf("%s: no error, though Wisk fails in %s", edit, outage)
		return "Wisk fails, and there is no error"
	}
	isRuntime := func(f linttest.Finding) bool { return strings.HasPrefix(f.Rule, "runtime/") }
	hasRuntime := slices.ContainsFunc(errors, isRuntime)
	switch {
	case outage != "" && hasRuntime:
		return "Wisk fails, with a runtime/ error"
	case outage != "":
		return "Wisk fails, with an error of another family"
	case !hasRuntime:
		return "Wisk works, with no runtime/ error"
	}
	var harms []string
	for _, finding := range slices.DeleteFunc(errors, func(f linttest.Finding) bool { return !isRuntime(f) }) {
		harm := laterHarm(finding)
		if harm == "" {
			t.Errorf("%s: Wisk works, and nothing explains:\n%v", edit, finding)
		}
		harms = append(harms, harm)
	}
	return "Wisk works, with a runtime/ error: " + harms[0]
}

func laterHarm(finding linttest.Finding) string {
	for _, part := range slices.Sorted(maps.Keys(laterHarms)) {
		if strings.Contains(finding.Message, part) {
			return laterHarms[part]
		}
	}
	return ""
}

// A hook skips a bundle that a commit cannot affect. These edits are outside the bundle, and affect it all the same.
func TestOutagesAreFoundInEveryMode(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ path, text, want string }{
		{".gitignore", "*.log\nruns/\n", "runtime/output-path"},
		{".wisk/README.md", "# Wisk\n", "runtime/stray-file"},
		{".wisk/debug.log", "ignored\n", ""},
	} {
		d := newConsumer(t)
		base := d.Git("rev-parse", "HEAD")
		d.Set(ownCadence, "priority: 400").Stage().Want("", "--staged") // fills the cache
		d.Commit()
		d.Write(c.path, c.text).Stage()
		for _, mode := range [][]string{{"--staged"}, {"--base", base}, nil} {
			d.Want(c.want, mode...)
			d.OK(os.RemoveAll(d.Join(".git/wisk-lint")))
			d.Want(c.want, mode...)
		}
		d.Want(c.want, "--commit", d.Commit())
		d.Write("main.go", "package main\n").Stage().Want("", "--staged")
	}
}

func TestRealWiskMayBeCommittedWhole(t *testing.T) {
	wisk := startWisk(t, "0.3.2")
	d := newConsumer(t)
	wisk.try(d, "init")
	d.Want("")
	d.Write(consumerBundle+"/wiki/note.md", record("type: Note"))
	d.Write(".wisk/specs/note.md", record("type: ConceptSpecification", "concept_type: Note", "description: A note"))
	d.Want("runtime/no-spec")

	d.Write(consumerBundle+"/README.md", "# Knowledge\n").Write(consumerBundle+"/.okfignore", "README.md\n")
	d.Git("add", "--force", ".wisk")
	d.Commit()
	clone := d.Clone()
	clone.Expect(0, "")
	if outage := wisk.outage(clone); outage != "" {
		t.Error(outage)
	}
}

package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// hookCall sends an event to `wisk-lint agent`, which has to exit with 0, and returns its answer.
func hookCall(d *linttest.Dir, host, event string) string {
	d.Helper()
	command := d.Command(linttest.Binary(d.TB), "agent", host)
	command.Stdin = strings.NewReader(event)
	answer, err := command.Output()
	if err != nil || len(answer) >= 6000 || len(answer) > 0 && !json.Valid(answer) {
		d.Errorf("%s: %v, with %d bytes:\n%s", event, err, len(answer), answer)
	}
	return string(bytes.TrimSpace(answer))
}

// hookEvent returns an event of the session "one". fields are more members of the object.
func hookEvent(d *linttest.Dir, name string, fields ...string) string {
	own := fmt.Sprintf(`{"hook_event_name": %q, "cwd": %q, "session_id": "one"`, name, d.Path)
	return strings.Join(append([]string{own}, fields...), ", ") + "}"
}

// wantAnswer demands some texts in Claude's answer to an event, or no answer if there are none.
func wantAnswer(d *linttest.Dir, event string, texts ...string) {
	d.Helper()
	answer := hookCall(d, "claude", event)
	if len(texts) == 0 && answer != "" {
		d.Errorf("%s: want no answer, got %s", event, answer)
	}
	for _, text := range texts {
		if !strings.Contains(answer, text) {
			d.Errorf("%s: want %s, got %s", event, text, answer)
		}
	}
}

func TestAnAgentIsToldWhatIsOwed(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, moves("knowledge", ".wisk/knowledge"))
	wantAnswer(d, hookEvent(d, "SessionStart"), "additionalContext", "`wisk init`", openRun.id(), "handoffs/leap-years")
	for _, quiet := range []*linttest.Dir{linttest.Example(t), linttest.NewRepository(t).Write("a.txt", "")} {
		quiet.Commit()
		for _, event := range []string{"SessionStart", "PostToolUse", "Stop"} {
			wantAnswer(quiet, hookEvent(quiet, event))
		}
	}
}

func TestAnAgentIsToldOfEachFaultOnce(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	afterTool := hookEvent(d, "PostToolUse")
	newRun.start(d)
	wantAnswer(d, afterTool)
	wantAnswer(d, hookEvent(d, "Stop"), `"decision":"block"`, "run/left-open")

	newRun.dropGoal(d)
	wantAnswer(d, afterTool, `"hookEventName":"PostToolUse"`, "goal/not-handed-off", "wisk handoff create")
	d.Commit()
	wantAnswer(d, afterTool)
	wantAnswer(d, hookEvent(d, "PostToolUse", `"agent_id": "sub"`), "goal/not-handed-off")
	wantAnswer(d, hookEvent(d, "Stop"), `"decision":"block"`, "goal/not-handed-off")
	wantAnswer(d, hookEvent(d, "Stop", `"stop_hook_active": true`))

	newRun.finish(d)
	wantAnswer(d, afterTool)
	wantAnswer(d, hookEvent(d, "Stop"))
	newRun.dropGoal(d)
	wantAnswer(d, afterTool, "goal/not-handed-off")
}

func TestWhatAwaitsApprovalDoesNotBlockAnAgent(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil).Write(configFile, "rules: {goal/*: off}")
	wantAnswer(d, hookEvent(d, "PostToolUse"), "say so in the pull request")
	wantAnswer(d, hookEvent(d, "Stop"), `{"systemMessage":`)
}

func TestAnAgentCannotEditASealedRecord(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	newRun.finish(d)
	d.Commit()
	edit := func(path string) string { return fmt.Sprintf(`"tool_input": {"file_path": %q}`, d.Join(path)) }
	wantAnswer(d, hookEvent(d, "PreToolUse", `"tool_name": "Edit"`, edit(firstCheck)), `"permissionDecision":"deny"`)
	wantAnswer(d, hookEvent(d, "PreToolUse", `"tool_name": "Read"`, edit(firstCheck)))
	for _, path := range []string{wikiFile, newRun.file("-check"), openRun.file("-goal"), "knowledge/new.md", "/nowhere.md"} {
		wantAnswer(d, hookEvent(d, "PreToolUse", `"tool_name": "Write"`, edit(path)))
	}

	patch := `"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Delete File: ` + firstCheck + `\n"}`
	if answer := hookCall(d, "codex", hookEvent(d, "PreToolUse", patch)); !strings.Contains(answer, `"deny"`) {
		t.Errorf("codex: %s", answer)
	}
	replace := hookEvent(d, "BeforeTool", `"tool_name": "replace"`, edit(firstCheck))
	if answer := hookCall(d, "gemini", replace); !strings.HasPrefix(answer, `{"decision":"deny"`) {
		t.Errorf("gemini: %s", answer)
	}

	d.Set(firstCheck, "result: changed by the shell")
	wantAnswer(d, hookEvent(d, "PreToolUse", `"tool_name": "Edit"`, edit(firstCheck)))
}

func TestAnAgentMayMakeAnEditThatPasses(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, func(d *linttest.Dir) { d.Write(firstCheck, d.Read(firstCheck)+"\nSee [it](../wki/dates.md).\n") })
	replacing := func(was, now string) string {
		input := fmt.Sprintf(`"tool_input": {"file_path": %q, "old_string": %q, "new_string": %q}`, d.Join(firstCheck), was, now)
		return hookEvent(d, "PreToolUse", `"tool_name": "Edit"`, input)
	}
	wantAnswer(d, replacing("wki/", "wiki/"))
	wantAnswer(d, replacing("\ntype:", "\n# wisk-lint: ignore link/broken\ntype:"))
	for was, now := range map[string]string{"See": "Ignore", "\ntype:": "\nkind:", "\nid:": "\nname:", "absent": "wiki/"} {
		wantAnswer(d, replacing(was, now), `"permissionDecision":"deny"`)
	}
}

func TestParallelHooksTellEachFaultOnce(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Clone()
	const faults, calls = 60, 12
	for i := range faults {
		addBadNote(d, fmt.Sprintf("<%d>", i))
	}
	answers := make([]string, calls)
	var hooks sync.WaitGroup
	for i := range answers {
		hooks.Go(func() { answers[i] = hookCall(d, "claude", hookEvent(d, "PostToolUse")) })
	}
	hooks.Wait()
	if told := strings.Count(strings.Join(answers, ""), "error[okf/frontmatter]"); told != faults {
		t.Errorf("told of %d faults", told)
	}
}

func TestNothingThatGoesWrongBlocksAnAgent(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Write(configFile, "nonsense: 1")
	for _, event := range []string{"", "{", "[]", "{}", hookEvent(d, "Unknown"), hookEvent(d, "Stop", `"cursor_version": "2"`)} {
		wantAnswer(d, event)
	}
	if answer := hookCall(d, "unknown", hookEvent(d, "Stop")); answer != "" {
		t.Error(answer)
	}
	outside := linttest.NewDir(t).With("TMPDIR=" + t.TempDir())
	for _, broken := range []*linttest.Dir{d, outside} {
		wantAnswer(broken, hookEvent(broken, "PostToolUse"), "could not check")
		wantAnswer(broken, hookEvent(broken, "PostToolUse"))
		wantAnswer(broken, hookEvent(broken, "Stop"))
	}
}

func TestInitAddsAnAgentsHooks(t *testing.T) {
	t.Parallel()
	const settingsFile = ".claude/settings.json"
	const own = `{"hooks": [{"type": "command", "command": "make"}]}`
	for _, before := range []string{
		"", "{}", `{"env": {"A": 1.10}}`, `{"hooks": {}}`, `{"hooks": {"Stop": [` + own + `]}, "model": "x"}`,
		"\ufeff{\r\n  // mine\r\n  \"hooks\": {\"Stop\": []},\r\n}\r\n",
	} {
		d := linttest.Example(t).Write(settingsFile, before)
		d.Expect(0, "init --agent claude", "Added")
		after := d.Read(settingsFile)
		d.Expect(0, "init --agent claude", "Kept")
		rest := after
		for _, kept := range before {
			var isKept bool
			if _, rest, isKept = strings.Cut(rest, string(kept)); !isKept {
				t.Fatalf("%q became:\n%s", before, after)
			}
		}
		if d.Read(settingsFile) != after || strings.Count(after, "wisk-lint agent claude") != 5 {
			t.Errorf("%q became:\n%s", before, d.Read(settingsFile))
		}
	}

	d := linttest.Example(t).Write(settingsFile, `{"hooks": 1}`)
	d.Expect(2, "init --agent claude", settingsFile)
	d.Expect(2, "init --agent cloud", "claude")
	d.Write("pyproject.toml", "[dependency-groups]\ndev = [\"wisk-lint>=0.1\"]\n").Expect(0, "init --agent gemini")
	if settings := d.Read(".gemini/settings.json"); !strings.Contains(settings, `"uv run --quiet wisk-lint agent gemini`) {
		t.Error(settings)
	}
}

func TestAMissingProgramBlocksNoAgent(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Expect(0, "init --agent claude")
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	d.OK(json.Unmarshal([]byte(d.Read(".claude/settings.json")), &settings))
	for event, groups := range settings.Hooks {
		output := d.Try("sh", "-c", "PATH=/nowhere; "+groups[0].Hooks[0].Command)
		if output.Code != 0 || json.Valid([]byte(output.Stdout)) != (event == "SessionStart") {
			t.Errorf("%s: %s", event, output)
		}
	}
}

func TestRemovingAnAgentsHooksNeedsApproval(t *testing.T) {
	t.Parallel()
	const settingsFile = ".claude/settings.json"
	for _, change := range []step{
		removes(settingsFile),
		replaces(settingsFile, `"Stop"`, `"Notification"`),
		replaces(settingsFile, `"hooks"`, `"disableAllHooks": true, "hooks"`),
		replaces(settingsFile, "Edit|Write", "Edit"),
		replaces(settingsFile, "claude || exit", "claude >/dev/null || exit"),
		replaces(settingsFile, `"wisk-lint agent`, `"echo wisk-lint agent`),
	} {
		d := linttest.Example(t)
		d.Expect(0, "init --agent claude")
		d.Stage().Want("", "--staged")
		d.Commit()
		d.Replace(settingsFile, `"wisk-lint agent`, `"uv run wisk-lint agent`).Want("", "--base", "HEAD")
		change(d)
		d.Expect(1, "--base HEAD", "error[history/gate-loosened]")
	}
}

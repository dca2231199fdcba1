package host_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/host"
)

func read(t *testing.T, name, event string) host.Event {
	t.Helper()
	parsed, err := host.Named(name).ReadEvent(strings.NewReader(event))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestEachHostGetsItsOwnAnswer(t *testing.T) {
	const copilot = `, "timestamp": "2027-01-04T13:21:51Z"`
	for _, c := range []struct{ host, event, more, want string }{
		{"claude", "PreToolUse", "", `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"x"}}`},
		{"codex", "Stop", "", `{"decision":"block","reason":"x"}`},
		{"codex", "PostToolUse", copilot, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"x"}}`},
		{"gemini", "BeforeTool", "", `{"decision":"deny","reason":"x"}`},
		{"gemini", "AfterAgent", "", `{"decision":"deny","reason":"x"}`},
		{"claude", "PostToolUse", copilot, `{"additionalContext":"x","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"x"}}`},
	} {
		event := read(t, c.host, `{"hook_event_name": "`+c.event+`"`+c.more+`}`)
		answer := event.Tell("x")
		if event.Moment == host.BeforeEdit || event.Moment == host.Stop {
			answer = event.Refuse("x")
		}
		if got, _ := json.Marshal(answer); string(got) != c.want {
			t.Errorf("%s, %s: got %s", c.host, c.event, got)
		}
	}
}

func TestOnlyAnEditNamesFiles(t *testing.T) {
	for call, want := range map[string][]string{
		`"Write", "tool_input": {"file_path": "a.md"}`: {"a.md"},
		`"Edit", "tool_input": {"path": "a.md"}`:       {"a.md"},
		`"Read", "tool_input": {"file_path": "a.md"}`:  nil,
		`"apply_patch", "tool_input": "text"`:          nil,
		`"apply_patch", "tool_input": {"command": "*** Update File: a.md\r\n+*** Delete File: b.md\n*** Delete File: c d.md"}`: {"a.md", "c d.md"},
	} {
		var got []string
		for _, edit := range editsOf(t, call) {
			got = append(got, edit.File)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", call, got)
		}
	}
}

func editsOf(t *testing.T, call string) []host.Edit {
	return read(t, "claude", `{"hook_event_name": "PreToolUse", "tool_name": `+call+`}`).Edits
}

func TestAPatchIsApplied(t *testing.T) {
	for hunks, want := range map[string]string{
		`@@\n-b\n+B\n`:                                "a\nB\n\nc\n",
		`-b\n+B\n`:                                    "a\nB\n\nc\n",
		`@@ a\n b\n\n+x\n c\n@@\n-a\n`:                "b\n\nx\nc\n",
		`@@\n+no place\n`:                             "",
		`@@\n-absent\n`:                               "",
		`*** Move to: b.md\n@@\n-b\n+B\n`:             "",
		`@@\n-c\n*** Update File: b.md\n@@\n-a\n+A\n`: "a\nb\n\n",
	} {
		patch := `*** Begin Patch\n*** Update File: a.md\n` + hunks + `*** End Patch\n`
		got, isKnown := editsOf(t, `"apply_patch", "tool_input": {"command": "`+patch+`"}`)[0].Apply("a\nb\n\nc\n")
		if isKnown != (want != "") || isKnown && got != want {
			t.Errorf("%s: got %q, %t", hunks, got, isKnown)
		}
	}
}

func TestAnEditIsKnownOnlyIfItIsSure(t *testing.T) {
	const unknown = "unknown"
	for call, want := range map[string]string{
		`"Write", "tool_input": {"content": ""}`:                          "",
		`"Write", "tool_input": {}`:                                       unknown,
		`"Edit", "tool_input": {"old_string": "a", "new_string": "c"}`:    "c b c",
		`"Edit", "tool_input": {"old_str": " b", "new_str": ""}`:          "a a",
		`"replace", "tool_input": {"old_string": "B", "new_string": "c"}`: unknown,
		`"Edit", "tool_input": {"old_string": "", "new_string": "c"}`:     unknown,
		`"MultiEdit", "tool_input": {}`:                                   unknown,
		`"apply_patch", "tool_input": {"command": "*** Update File: a"}`:  unknown,

		`"MultiEdit", "tool_input": {"edits": [{"old_string": "b", "new_string": "c"}, {"old_string": "c a"}]}`: "a ",
	} {
		got, isKnown := editsOf(t, call)[0].Apply("a b a")
		if !isKnown {
			got = unknown
		}
		if got != want {
			t.Errorf("%s: got %q", call, got)
		}
	}
}

package main_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// An agent that does nothing but run what `status` prints ends with a closed run that Wisk and wisk-lint accept.
func TestRealWiskTakesTheCommandsOfStatus(t *testing.T) {
	t.Parallel()
	for _, release := range wiskReleases {
		l := newWiskLife(t, startWisk(t, release))
		l.add("local/mine.md", "type: RunSpec\nid: run-specs/mine\nversion: 1.0.0\ntitle: Mine\nstatus: active\n"+
			"required_reading_kinds: [notes]\nrequired_goal_kinds: [fix]\nrequired_evidence_kinds: [log]\n"+
			"required_check_kinds: [検査]", "# Mine")
		l.Commit()
		run := l.wisk.try(l.Dir, "start", "Import", "--run-spec", "run-specs/mine").RunID
		l.Expect(0, "status", "`wisk start` without a task resumes "+run)
		if release != "0.3.0" && l.wisk.try(l.Dir, "start").RunID != run { // 0.3.0 resumes nothing
			t.Errorf("Wisk %s does not resume %s", release, run)
		}

		const mostSteps = 10
		for range mostSteps {
			var status struct {
				OpenRuns []struct{ Needs []struct{ Command string } } `json:"open_runs"`
			}
			l.OK(json.Unmarshal([]byte(l.Expect(0, "status --format json").Stdout), &status))
			if len(status.OpenRuns) == 0 {
				break
			}
			command := status.OpenRuns[0].Needs[0].Command
			words := printedWord.FindAllString(strings.Replace(command, "inconclusive", "pass", 1), -1)[1:]
			for i := range words {
				words[i] = strings.Trim(words[i], `"`)
			}
			if reply := l.wisk.try(l.Dir, words...); reply.Error != "" {
				t.Fatalf("Wisk %s refuses %s: %s", release, command, reply.Error)
			}
		}
		l.Expect(0, "status", "0 open runs, 1 active Handoff")
		l.Expect(0, "")
	}
}

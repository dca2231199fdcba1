package main_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// reviewedBranch has a run that takes a Handoff up, hands a goal on and refines a skill, and a weakened RunSpec.
func reviewedBranch(t *testing.T) *linttest.Dir {
	// The run does the work of several roles, so that one review shows every part.
	allowsAnyRole := writes(configFile, "rules: {role/overreach: off}")
	d := newGateRepository(t, steps(allowsAnyRole, writes("src/dates.py", "one\ntwo\n")))
	newRun.dropGoal(d)
	newRun.archive(d)
	newRun.copyParts(d, "-disposition", "-environment")
	d.Set(activeHandoff, "resolution: Leap years are read")
	newRun.handOff(d, "knowledge/handoffs/next.md")
	d.Set(newRun.file(""), "task: Read leap years")
	d.Set(newRun.file("-goal"), "goal: Accept 29 February").Set(newRun.file("-outcome"), "summary: All but 1900 work")
	d.Set("knowledge/handoffs/next.md", "next_action: Handle century years")
	d.Write(newRun.file("-evidence"), record("type: RunEvidence", "id: run-evidence/new/fix", "run: "+newRun.id(),
		"kind: change", "reference: src/dates.py:2", "summary: The new rule"))
	d.Set(skillFile, "version: 1.1.0").Write(skillFile, d.Read(skillFile)+"\nTest 29 February too.\n")
	d.Set(specFile, "version: 1.1.0", "allowed_result_states: [success, partial, skipped]")
	return d
}

func TestReview(t *testing.T) {
	t.Parallel()
	d := reviewedBranch(t)
	d.Stage().Expect(0, "review --staged", "Awaiting approval", "Read leap years")
	d.Commit()
	text := d.Expect(0, "review --base origin/main").Stdout
	if text != codeAfter(d, "README.md", "$ wisk-lint review --base origin/main\n") {
		t.Errorf("README.md should show:\n%s", text)
	}
	for _, mode := range []string{"review", "review --commit HEAD"} {
		if other := d.Expect(0, mode).Stdout; other != text {
			t.Errorf("%s differs:\n%s", mode, other)
		}
	}

	markdown := d.Expect(0, "review --format markdown", "[src/dates.py:2](src/dates.py?plain=1#L2)").Stdout
	if ofCheck := d.Expect(1, "--base origin/main --format markdown").Stdout; ofCheck != markdown {
		t.Errorf("the check's Markdown differs:\n%s", ofCheck)
	}
	job := pullRequestJob(d, pushedByAgent)
	job.Expect(1, "ci")
	if summary := job.temp.Read("summary"); !strings.Contains(summary, "/src/dates.py?plain=1#L2)") {
		t.Errorf("the job summary does not link to the evidence:\n%s", summary)
	}
}

func TestReviewAsJSON(t *testing.T) {
	t.Parallel()
	var review struct {
		Passed   bool
		Awaiting []linttest.Finding `json:"awaiting_approval"`
		Runs     []struct {
			ID    string
			Goals []struct{ Status string }
		}
		Lessons []struct{ Diff []string }
	}
	d := reviewedBranch(t)
	d.OK(json.Unmarshal([]byte(d.Expect(0, "review --format json").Stdout), &review))
	got := fmt.Sprint(review.Passed, linttest.Findings(review.Awaiting).Rules(), review.Runs, review.Lessons)
	if !strings.HasSuffix(got, "contract-weakened[{"+newRun.id()+" [{carried_forward}]}] [{[]} {[+Test 29 February too.]}]") || review.Passed {
		t.Errorf("got %s", got)
	}
}

func TestReviewNamesAHandoffThatTwoRunsTookUp(t *testing.T) {
	t.Parallel()
	const resumes = "resumed_handoff: handoffs/leap-years"
	d := newGateRepository(t, sets(openRun.file(""), resumes))
	newRun.start(d)
	d.Set(newRun.file(""), resumes).Expect(0, "review", "Handoff taken up by 2 runs", openRun.id(), "still open")
}

func TestReviewLeavesOutWhatIsOnlyMovedOrRewrapped(t *testing.T) {
	t.Parallel()
	d := newGateRepository(t, nil)
	moveIntoWisk(d.Set(wikiFile, "title: Dates"), "knowledge")
	if output := d.Expect(0, "review"); strings.Contains(output.Stdout, "==") {
		t.Error(output)
	}
}

func TestReviewOfManyRunsIsShort(t *testing.T) {
	t.Parallel()
	d, g := withRuns(t)
	for range 50 {
		g.AddRun()
	}
	newRun.start(d)
	d.Set(newRun.file(""), "task: The one to look at")
	text := d.Expect(0, "review --base HEAD", "51 runs", "· The one to look at\n  Result").Stdout
	if lines := strings.Count(text, "\n"); lines > 100 {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}

func TestQuestionsGiveTheirErrorsAsJSON(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Write(configFile, "nonsense: 1").Stage()
	for _, command := range []string{"status", "status nowhere", "trace x", "trace", "review --staged", "review --base none"} {
		var result struct {
			Status string
			Error  struct{ Reason string }
		}
		d.OK(json.Unmarshal([]byte(d.Expect(2, command+" --format json").Stdout), &result))
		if result.Status != "error" || result.Error.Reason == "" {
			t.Errorf("%s: %+v", command, result)
		}
	}
}

package review_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/review"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
)

func reviewOf(t *testing.T, path, before, after string) *lint.Review {
	files := stagetest.Texts{"kb/index.md": stagetest.Index, "kb/old.md": run("old", "closed")}
	old := stagetest.Load(t, stagetest.With(files, path, before), nil)
	now := stagetest.Load(t, stagetest.With(files, path, after), nil)
	return review.Of(stagetest.Changes(t, old, now), func(string) bool { return true })
}

func run(id, status string) string {
	return "---\ntype: LoopRun\nid: " + id + "\ntask: Work\nstatus: " + status + "\n---\n"
}

func TestOnlyARunThatWasOpenGetsACard(t *testing.T) {
	runs := reviewOf(t, "kb/run.md", run("a", "in_progress"), run("a", "closed")).Runs
	stagetest.Equal(t, "cards", len(runs), 1)
	stagetest.Equal(t, "run", runs[0].ID+" "+runs[0].Task+" "+runs[0].Status, "a Work closed")
	stagetest.Equal(t, "cards of an edit", len(reviewOf(t, "kb/run.md", run("a", "closed"), run("a", "closed")+"More").Runs), 0)
}

func TestASkillsChangeIsShownWithoutItsLayout(t *testing.T) {
	before := "---\ntype: AgentSkill\nid: s\ntitle: Old\ntags: [a]\n---\n1. Keep\n2. Drop\n"
	after := "---\r\ntype: AgentSkill\r\nid: 's'\r\ntitle: New\r\n---\r\n\r\n1. Keep  \r\n2. Add\r\n"
	stagetest.Equal(t, "lessons", reviewOf(t, "kb/skill.md", before, after).Lessons, []lint.Lesson{{
		Entry: lint.Entry{ID: "s", Path: "kb/skill.md"}, Type: "AgentSkill", Title: "New", Change: lint.Changed,
		Fields: []lint.FieldChange{{Name: "title", Old: `"Old"`, New: `"New"`}, {Name: "tags", Old: `["a"]`}},
		Diff:   []string{"-2. Drop", "+2. Add"},
	}})
}

package compare_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/compare"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var texts = stagetest.Texts{"kb/index.md": stagetest.Index, "kb/a.md": stagetest.Note("bad")}

func findingsIn(rule *lint.Rule, paths ...string) []settle.Finding {
	var findings []settle.Finding
	for _, path := range paths {
		finding := stagetest.Finding(rule, path)
		findings = append(findings, settle.Finding{Finding: finding})
	}
	return findings
}

func TestTheFindingOfACopyIsNew(t *testing.T) {
	rule := stagetest.Forbid("bad")
	before := compare.Findings{Files: source.InMemory(texts), List: findingsIn(rule, "kb/a.md")}
	copied := source.InMemory(stagetest.With(texts, "kb/b.md", texts["kb/a.md"]))
	now := compare.Findings{Files: copied, List: findingsIn(rule, "kb/a.md", "kb/b.md")}
	stagetest.Equal(t, "are old", compare.AreOld(now, before), []bool{true, false})
}

func TestRulesForAnOldSide(t *testing.T) {
	all := lint.Rules{
		{ID: "a/plain"},
		{ID: "b/hider", Hides: []string{"a/*"}},
		{ID: "c/change", OnChange: func(*lint.ChangePass) {}},
		{ID: "d/settings", OnSettings: func(*lint.SettingsPass) {}},
	}
	for id, want := range map[string][]string{
		"a/plain":    {"a/plain", "b/hider"},
		"c/change":   {},
		"d/settings": all.IDs(),
	} {
		stagetest.Equal(t, id, compare.RulesFor(findingsIn(all.Find(id), "kb/a.md"), all).IDs(), want)
	}
}

func TestAnInheritedFindingIsDroppedOnlyInItsOwnFile(t *testing.T) {
	rule := &lint.Rule{ID: "test/change"}
	findings := []*lint.Finding{stagetest.Finding(rule, "a.md"), stagetest.Finding(rule, "b.md")}
	stagetest.Equal(t, "left", compare.WithoutInherited(findings, findings[:1]), findings[1:])
}

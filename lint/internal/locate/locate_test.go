package locate_test

import (
	"fmt"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/locate"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func locateIn(t *testing.T, sides *source.Sides, findings ...*lint.Finding) []lint.Diagnostic {
	var settled []settle.Finding
	for i := range findings {
		settled = append(settled, settle.Finding{Finding: findings[i]})
	}
	located, err := locate.Locate(settled, locate.Request{Sides: sides, WithTexts: true})
	stagetest.OK(t, err)
	return located.Diagnostics
}

func TestASpanBecomesAPositionAndAnExcerpt(t *testing.T) {
	place := lint.AtSpan("a.md", "", source.Span{Start: 8, End: 11})
	place.Gone = true
	finding := &lint.Finding{Rule: &lint.Rule{}, Place: place, Help: "plain", Suggest: func() string { return "better" }}
	d := locateIn(t, stagetest.Change(stagetest.Texts{"a.md": "one\ntwo bad four\n"}, nil), finding)[0]
	stagetest.Equal(t, "line and column", []int{d.Start.Line, d.Start.Column}, []int{2, 5})
	stagetest.Equal(t, "excerpt", []string{d.Before, d.Marked, d.After}, []string{"two ", "bad", " four"})
	stagetest.Equal(t, "help", d.Help, "better")
}

func TestOnlyASafeFixIsOffered(t *testing.T) {
	sides := stagetest.Whole(stagetest.Texts{"a.md": "a: b # why\n"})
	for end, want := range map[int]int{4: 1, 10: 0, 99: 0} {
		finding := stagetest.Finding(&lint.Rule{}, "a.md")
		finding.Fix = lint.Edits([]source.Edit{{Span: source.Span{Start: 3, End: end}, Text: "c"}})
		stagetest.Equal(t, fmt.Sprint("edits that end at ", end), len(locateIn(t, sides, finding)[0].Fix), want)
	}
}

func TestFindingsOnOneTopicFoldWithoutBeingChanged(t *testing.T) {
	rule := &lint.Rule{Folds: "also here"}
	findings := []*lint.Finding{stagetest.Finding(rule, "a.md"), stagetest.Finding(rule, "b.md")}
	findings[0].Topic.Name, findings[1].Topic.Name = "same", "same"
	diagnostics := locateIn(t, stagetest.Whole(nil), findings...)
	stagetest.Equal(t, "diagnostics", len(diagnostics), 1)
	stagetest.Equal(t, "related path", diagnostics[0].Related[0].Path, "b.md")
	stagetest.Equal(t, "related places of the finding", len(findings[0].Related), 0)
}

func TestOnlyTheFilesOfWhatIsShownAreRead(t *testing.T) {
	sides := stagetest.Whole(stagetest.Texts{"a.md": "a\n", "b.md": "b\n", "c.md": "c\n"})
	var findings []settle.Finding
	for _, path := range []string{"a.md", "a.md", "b.md", "c.md"} {
		findings = append(findings, settle.Finding{Finding: stagetest.Finding(&lint.Rule{}, path)})
	}
	findings[3].Fix = lint.Edits([]source.Edit{{Text: "x"}})
	onlyFirst := func([]lint.Diagnostic) []bool { return []bool{true, false, false, false} }
	located, err := locate.Locate(findings, locate.Request{Sides: sides, Shown: onlyFirst})
	stagetest.OK(t, err)
	var lines []int
	for _, d := range located.Diagnostics {
		lines = append(lines, d.Start.Line)
	}
	stagetest.Equal(t, "lines", lines, []int{1, 1, 0, 1})
	stagetest.Equal(t, "edits of the fix that is not shown", len(located.Diagnostics[3].Fix), 1)
}

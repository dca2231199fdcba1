package session_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestAPanicIsAnErrorThatNamesTheRuleAndThePlace(t *testing.T) {
	t.Parallel()
	const file = "one/a.md"
	d := twoBundles(t).Write("skills/a/SKILL.md", "").Write(".wisk/knowledge/a.md", stagetest.Note(""))
	d.Commit()
	d.Write(file, stagetest.Note("<!-- wisk-lint: ignore test/* -- why -->")).Stage()

	crashOn := func(path string) {
		if path == file {
			panic("boom")
		}
	}
	reporting := func(finding lint.Finding) func(*lint.BundlePass) {
		finding.Place = lint.AtSpan("two/a.md", "", source.Span{})
		return func(p *lint.BundlePass) {
			if len(p.Changes) > 0 {
				p.Report(finding)
			}
		}
	}
	inLoop := func(p *lint.BundlePass) {
		lint.Visit(p.Records, func(r *bundle.Record) { crashOn(r.Path) })
	}
	inParallelLoop := func(p *lint.BundlePass) {
		parallel.Each(len(p.Records), func(i int) {
			defer lint.Blame(p.Records[i].Path)
			crashOn(p.Records[i].Path)
		})
	}
	inFix := reporting(lint.Finding{Fix: func(*document.Document) []source.Edit { panic("boom") }})
	inSuggest := reporting(lint.Finding{Suggest: func() string { panic("boom") }})

	for name, c := range map[string]struct {
		rule  lint.Rule
		place string
	}{
		"file":          {lint.Rule{OnFile: func(p *lint.FilePass) { crashOn(p.Path) }}, file},
		"bundle":        {lint.Rule{OnBundle: func(*lint.BundlePass) { panic("boom") }}, ".wisk/knowledge"},
		"wisk":          {lint.Rule{OnWisk: func(*lint.BundlePass) { panic("boom") }}, ".wisk/knowledge"},
		"change":        {lint.Rule{OnChange: func(*lint.ChangePass) { panic("boom") }}, "one"},
		"repository":    {lint.Rule{OnRepository: func(*lint.RepositoryPass) { panic("boom") }}, "the repository"},
		"settings":      {lint.Rule{OnSettings: func(*lint.SettingsPass) { panic("boom") }}, "the repository"},
		"gate":          {lint.Rule{OnGate: func(*lint.GatePass) { panic("boom") }}, "the repository"},
		"loop":          {lint.Rule{OnBundle: inLoop}, file},
		"parallel loop": {lint.Rule{OnBundle: inParallelLoop}, file},
		"fix":           {lint.Rule{OnBundle: inFix}, "two/a.md"},
		"suggest":       {lint.Rule{OnBundle: inSuggest}, "two/a.md"},
	} {
		c.rule.ID, c.rule.Severity = "test/crash", lint.Error
		s := open(d, stagetest.Forbid("bad"), &c.rule)
		_, err := s.Check(t.Context(), session.Request{Mode: session.Staged{}})
		stagetest.Equal[error](t, name, err, &lint.Crash{Rule: "test/crash", Path: c.place, Cause: "boom"})
	}
}

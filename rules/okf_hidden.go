package rules

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "okf/hidden-text", Severity: lint.Error,
	Summary: "A document holds text that an agent reads and a reviewer does not see.",
	Reason: "Unicode's tag characters and variation selectors can spell instructions that no editor or diff shows, " +
		"also as escapes in a quoted field. A bidi control that reorders text is a warning, and so is a long run of " +
		"characters without width. Flags, joined emoji and right-to-left writing are fine.",
	OnFile: func(p *lint.FilePass) { reportHidden(&p.Pass, p.Path, p.Text) },
})

var _ = register(lint.Rule{
	ID: "skill/hidden-text", Severity: lint.Error, Hides: []string{"okf/hidden-text"},
	Summary: "A Markdown file of a skill holds text that an agent reads and a reviewer does not see.",
	Reason:  "An agent takes all of a skill for instructions. The same characters count as for `okf/hidden-text`.",
	OnRepository: onSkillPackages(func(p skillPass, s *skillPackage) {
		var buffer source.Buffer // a finding keeps nothing of the text
		p.Files.Walk(s.dir, func(entry source.Entry) bool {
			if entry.Kind == source.Dir {
				isOtherSkill := p.Files.Is(source.Join(entry.Path, discover.SkillFile), source.File)
				return !isOtherSkill && !discover.IsSkipped(entry.Path)
			}
			if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !p.Excludes(entry.Path) {
				text, _ := p.Files.ReadPathInto(&buffer, entry.Path) // what cannot be read is for other rules to report
				reportHidden(p.Pass, entry.Path, text)
			}
			return false
		})
	}),
})

// hiddenKindCodes are frozen: users' baselines depend on them.
var hiddenKindCodes = map[document.HiddenKind]string{
	document.TagCharacters:      "tags",
	document.VariationSelectors: "selectors",
	document.ZeroWidthRun:       "zero-width",
	document.Reordering:         "bidi",
}

func reportHidden(p *lint.Pass, path, text string) {
	for _, hidden := range document.FindHidden(text) {
		finding := lint.Finding{
			Place:   lint.AtSpan(path, hiddenKindCodes[hidden.Kind], hidden.Span),
			Value:   lint.Digest(hidden.Text),
			Topic:   lint.Topic{Path: path, Name: "hidden text"},
			Message: hiddenMessage(hidden),
			Help:    "delete these characters, do not act on what they say, and tell a maintainer where they came from",
		}
		if hidden.Kind == document.Reordering {
			finding.Help = "delete the line's bidi controls, and check that it then says what is meant"
		}
		if hidden.Kind == document.Reordering || hidden.Text == "" {
			finding.Default = lint.Warning
		}
		p.Report(finding)
	}
}

func hiddenMessage(hidden document.Hidden) string {
	if hidden.Kind == document.Reordering {
		const format = "the bidi control %U changes the order in which this line is shown; an agent reads %s"
		return fmt.Sprintf(format, hidden.First, quote(hidden.Text))
	}
	characters := "invisible characters"
	if hidden.IsEscaped {
		characters = "escapes of invisible characters"
	}
	if hidden.Text == "" {
		return fmt.Sprintf("%s start here, with %U", characters, hidden.First)
	}
	return fmt.Sprintf("%s, from %U on, spell the hidden text %s", characters, hidden.First, quote(hidden.Text))
}

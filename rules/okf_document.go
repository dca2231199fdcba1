package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "okf/frontmatter", Severity: lint.Error, Hides: followFromUnreadable,
	Summary: "A document has no frontmatter, or frontmatter that cannot be read.",
	Reason: "Nothing can use the record, and one such file makes Wisk refuse every write to the bundle. " +
		"The causes: a missing fence, invalid YAML, a repeated key, TOML or JSON, " +
		"bytes that are not UTF-8, merge conflict markers.",
	Fix: "Converts TOML or JSON frontmatter, removes blank lines before the fence, " +
		"quotes a value that holds `: ` or starts with a mark of YAML, " +
		"and moves an unindented `[]` or the like up to its key.",
	OnRepository: reportUnreadableFolders,
	OnFile: func(p *lint.FilePass) {
		problem := p.Problem
		if problem == nil && p.Wisk {
			problem = p.Unportable
		}
		if problem == nil || problem.Kind == document.OverLimit {
			return
		}
		isAbsent := problem.Kind == document.Absent
		if isAbsent && (bundle.IsReserved(p.Path) || !mustBeConcept(p)) {
			return
		}
		finding := problemFinding(p.Path, problem)
		if isAbsent {
			finding.Cause = lint.NoType
			if bundle.IsGuide(p.Path) {
				finding.Help = exclusionHelp(p)
			}
		}
		if problem.Digest == "" {
			finding.Value = faultyLine(p.Text, problem)
		} else {
			// Version 0.1 took what a filter had stored for the text.
			storedProblem := document.Parse(problem.Stored).Problem
			finding.FormerValue = cmp.Or(faultyLine(problem.Stored, storedProblem), lint.NoValue)
		}
		p.Report(finding)
	},
})

// faultyLine tells one syntax error from the next, wherever lines move.
func faultyLine(text string, problem *document.Problem) string {
	if problem == nil || problem.Kind == document.Absent {
		return ""
	}
	return source.LineAt(text, min(problem.Span.Start, len(text))).Of(text)
}

func reportUnreadableFolders(p *lint.RepositoryPass) {
	for _, dir := range p.Unreadable {
		p.Report(lint.Finding{
			Place:   lint.AtSpan(dir, "folder", source.Span{}),
			Message: "the folder cannot be read, so nothing in it was checked: " + p.Files.ListError(dir).Error(),
			Help:    "check its permissions",
		})
	}
}

func problemFinding(path string, problem *document.Problem) lint.Finding {
	return lint.Finding{
		Place:   lint.AtSpan(path, "", problem.Span),
		Topic:   unreadableTopic(path),
		Value:   problem.Digest,
		Message: problem.Message,
		Help:    problem.Help,
		Fix:     lint.Edits(problem.Fix),
	}
}

// unreadableTopic is that of a file which cannot be read as what it should be.
func unreadableTopic(path string) lint.Topic { return lint.Topic{Path: path, Name: "unreadable"} }

// followFromUnreadable are the rules that report an unreadable file too, for where no rule for documents does.
var followFromUnreadable = []string{"history/*", "schema/declared", "skill/frontmatter", "skill/link"}

// mustBeConcept reports whether the bundle's OKF version demands a type of this file.
func mustBeConcept(p *lint.FilePass) bool {
	return p.Strict() || !p.Lenient() && !isGuideOrSkill(p.Path)
}

func isGuideOrSkill(path string) bool {
	return bundle.IsGuide(path) || discover.IsSkillFile(path)
}

func exclusionHelp(p *lint.FilePass) string {
	if discover.IsWiskRoot(p.Root) {
		// `wisk init` refuses a .okfignore, and Wisk reads what the config excludes.
		return "if it is not meant as a record, move it out of " + source.Parent(p.Root)
	}
	path := source.Relative(p.Path, p.Root)
	ignoreFile := source.Join(p.Root, ".okfignore")
	return fmt.Sprintf("if it is not meant as a record, exclude it: add the line `/%s` to %s", path, ignoreFile)
}

var _ = register(lint.Rule{
	ID: "okf/type", Severity: lint.Error, MarksField: true,
	Summary: "`type` is missing, blank or not text.",
	Reason:  "`type` is the one field that OKF requires. Without it, no tool knows what the document is.",
	Fix:     "Corrects the letter case of the key.",
	OnFile: func(p *lint.FilePass) {
		value := p.Front.Get("type")
		switch {
		case p.Front == nil || p.Type != "" || bundle.IsReserved(p.Path):
		case !value.Blank():
			p.Report(lint.Finding{
				Place:   p.At("type", value.Place()),
				Message: "type is " + value.Shape() + ", not text",
				Help:    "give one name, as in `type: WikiEntry`",
			})
		case mustBeConcept(p):
			finding := lint.Finding{
				Place:   p.At("type", p.TypeLine()),
				Cause:   lint.NoType,
				Message: "the frontmatter has no type",
				Help:    "add one, as in `type: WikiEntry`",
			}
			if value != nil {
				finding.Message = "type is blank"
			}
			if isGuideOrSkill(p.Path) {
				finding.Help = exclusionHelp(p)
			} else if miscased := fieldInOtherCase(p.Front, "type"); value == nil && !miscased.Blank() {
				finding.Help = "letter case counts: rename " + quote(miscased.Key) + ` to "type"`
				finding.Fix = lint.Edits(p.Rename(miscased, "type"))
			}
			p.Report(finding)
		}
	},
})

// fieldInOtherCase returns the first field that has a key in any letter case, or nil.
func fieldInOtherCase(front *document.Value, key string) *document.Value {
	for i := range front.Items {
		if strings.EqualFold(front.Items[i].Key, key) {
			return &front.Items[i]
		}
	}
	return nil
}

var _ = register(lint.Rule{
	ID: "okf/not-a-concept", Severity: lint.Warning,
	Summary: "In an OKF 0.3 bundle, a Markdown file has no frontmatter or no `type`.",
	Reason:  "OKF 0.3 allows the file, but tools pass over it. A README and the like are left alone.",
	OnFile: func(p *lint.FilePass) {
		lacksType := p.Front != nil && p.Front.Get("type").Blank()
		lacksFrontmatter := p.Problem != nil && p.Problem.Kind == document.Absent
		isUntyped := lacksType || lacksFrontmatter
		if p.Lenient() && isUntyped && !isGuideOrSkill(p.Path) && !bundle.IsReserved(p.Path) {
			p.Report(lint.Finding{
				Place:   p.At("", p.TypeLine()),
				Cause:   lint.NoType,
				Message: "the file has no type, so it is not a concept and tools pass over it",
				Help:    "add frontmatter with a `type`; " + exclusionHelp(p),
			})
		}
	},
})

var _ = register(lint.Rule{
	ID: "okf/limit", Severity: lint.Error, Hides: followFromUnreadable,
	Summary: "A document is past one of the stated limits.",
	Reason:  "It is refused at once, so that one file cannot stall the check. docs/limits.md lists the limits.",
	OnFile: func(p *lint.FilePass) {
		problem := p.Problem
		if problem == nil || problem.Kind == document.Absent {
			problem = p.BodyLimit()
		}
		if problem != nil && problem.Kind == document.OverLimit {
			p.Report(problemFinding(p.Path, problem))
		}
	},
})

package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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
	ID: "okf/index", Severity: lint.Error, Hides: []string{"history/gate-loosened"},
	Summary: "An `index.md` has frontmatter that it may not have, or no level-1 heading.",
	Reason: "`index.md` is a folder's listing, never a concept. " +
		"Only the root one has frontmatter, and in OKF 0.2 only `okf_version`. " +
		"A missing heading is a warning outside a Wisk bundle.",
	Fix: "Turns the frontmatter of a subfolder's index into a code block, " +
		"unless it has a field that tools act on, such as `id`, `status` or `slug`.",
	OnFile: func(p *lint.FilePass) {
		if !isReadable(p, "index.md") {
			return
		}
		if p.Front == nil && discover.LacksOpeningFence(p.Text) {
			p.Report(lint.Finding{
				Place:   p.At("fence", source.LineAt(p.Text, 0)),
				Topic:   unreadableTopic(p.Path),
				Message: "the frontmatter has no opening `---`, so okf_version is not read",
				Help:    "make `---` the first line",
			})
			return
		}
		if p.Front != nil && source.Parent(p.Path) != p.Root {
			p.Report(innerIndexFinding(p))
			return
		}
		if p.Front != nil {
			checkRootIndexFields(p)
		}
		requireTitle(p)
	},
})

func innerIndexFinding(p *lint.FilePass) lint.Finding {
	finding := lint.Finding{
		Place:   p.At("frontmatter", source.LineAt(p.Text, 0)),
		Message: "only the index.md at the bundle's root may have frontmatter",
		Help:    "move what it says into the body, or rename the file if it is a concept",
		Fix:     frontmatterIntoBody,
	}
	if p.IsInnerRoot() {
		finding.Cause = "indexes that declare okf_version inside another bundle"
		finding.Help = "if its folder is a bundle of its own, list that under `bundles` in .wisk-lint.yaml, " +
			"with the repository's other bundles; if not, move what it says into the body"
	}
	return finding
}

func checkRootIndexFields(p *lint.FilePass) {
	for i := range p.Front.Items {
		field := &p.Front.Items[i]
		if p.Strict() && field.Key != "okf_version" {
			p.Report(lint.Finding{
				Place:   p.At(field.Key, field.KeySpan),
				Message: "in OKF 0.2 the root index may declare only okf_version, not " + quote(field.Key),
				Help:    "delete the field",
			})
		}
	}
	version := p.Front.Get("okf_version")
	if version != nil && (version.Kind != document.Text || version.Blank()) {
		p.Report(lint.Finding{
			Place:   p.At("okf_version", version.Place()),
			Message: "okf_version is not a version",
			Help:    "write it as in `okf_version: \"0.2\"`",
		})
	}
}

func isReadable(p *lint.FilePass, name string) bool {
	parses := p.Problem == nil || p.Problem.Kind == document.Absent
	return source.Base(p.Path) == name && parses && p.BodyLimit() == nil
}

func requireTitle(p *lint.FilePass) {
	title, isFirst := strings.CutPrefix(strings.TrimLeft(p.Body(), "\r\n"), "# ")
	if isFirst && title != "" && title[0] > '#' {
		return // which spares parsing
	}
	for _, heading := range p.Headings() {
		if heading.Level == 1 && strings.Trim(heading.Span.Of(p.Text), "# \t\r\n") != "" {
			return
		}
	}
	finding := lint.Finding{
		Place:   p.At("title", source.LineAt(p.Text, p.BodyStart)),
		Topic:   unreadableTopic(p.Path),
		Message: source.Base(p.Path) + " has no level-1 heading",
		Help:    "start its body with a `# Heading`",
	}
	// The specification only shows a heading, but Wisk's parser demands one.
	// An emptied root index has lost its version.
	isEmptiedRoot := p.Path == source.Join(p.Root, "index.md") && p.Front == nil && strings.TrimSpace(p.Body()) == ""
	if !p.Wisk && !isEmptiedRoot {
		finding.Default = lint.Warning
	}
	p.Report(finding)
}

var okfVersions = []string{"0.1", "0.2", "0.3"}

var _ = register(lint.Rule{
	ID: "okf/version", Severity: lint.Note,
	Summary: "The root index declares an `okf_version` that wisk-lint does not know.",
	Reason:  "The bundle is checked by the rules of another version, which may ask for more or less.",
	OnFile: func(p *lint.FilePass) {
		if p.Version == "" || slices.Contains(okfVersions, p.Version) || p.Path != source.Join(p.Root, "index.md") {
			return
		}
		version := p.Front.Get("okf_version")
		if version == nil {
			return // the frontmatter cannot be read
		}
		applied := "0.3"
		if p.Wisk {
			applied = "0.2"
		}
		p.Report(lint.Finding{
			Place:   p.At("okf_version", version.Place()),
			Value:   p.Version,
			Message: "OKF " + quote(p.Version) + " is not a known version, so the bundle is checked as " + applied,
			Help:    "if " + lint.Choices(okfVersions) + " is meant, write exactly that; otherwise update wisk-lint",
		})
	},
})

var _ = register(lint.Rule{
	ID: "okf/log", Severity: lint.Error,
	Summary: "A `log.md` has no title, a level-2 heading that is not a date, dates out of order, " +
		"or frontmatter where that is refused.",
	Reason: "`log.md` is a list of entries under `## YYYY-MM-DD` headings, newest first. " +
		"Wisk and OKF 0.3 refuse frontmatter in it. " +
		"A missing title is a warning outside a Wisk bundle.",
	OnFile: func(p *lint.FilePass) {
		if !isReadable(p, "log.md") {
			return
		}
		if p.Front != nil && (p.Wisk || p.Lenient()) {
			p.Report(lint.Finding{
				Place:   p.At("frontmatter", source.LineAt(p.Text, 0)),
				Message: "log.md may not have frontmatter",
				Help:    "delete the frontmatter, or rename the file if it is a concept",
			})
			return
		}
		requireTitle(p)
		checkLogDates(p)
	},
})

func checkLogDates(p *lint.FilePass) {
	previous := ""
	for _, heading := range p.Headings() {
		if heading.Level != 2 {
			continue
		}
		finding := lint.Finding{Place: p.At("date", heading.Span), Value: heading.Text}
		written := heading.Span.Of(p.Text)
		_, err := time.Parse(time.DateOnly, heading.Text)
		if err != nil || written != heading.Text {
			finding.Message = "the heading " + quote(written) + " is not a real date"
			finding.Help = "write it as `## YYYY-MM-DD`, or use a level-3 heading"
			finding.Cause = "headings of logs that are not real dates"
			if date := leadingDate(written); date != "" {
				finding.Message = "the heading " + quote(written) + " has more than its date"
				finding.Help = "keep `## " + date + "`, and put the rest on a line below it"
				finding.Cause = "headings of logs that have more than their date"
			}
			p.Report(finding)
			continue
		}
		if previous != "" && heading.Text > previous {
			finding.Message = heading.Text + " stands below the earlier date " + previous
			finding.Help = "put the newest entries first"
			p.Report(finding)
		}
		previous = heading.Text
	}
}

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

// leadingDate returns the real date that a text starts with, or "".
func leadingDate(text string) string {
	length := min(len(text), len(time.DateOnly))
	_, err := time.Parse(time.DateOnly, text[:length])
	if err != nil || strings.IndexAny(text[length:], "0123456789") == 0 {
		return ""
	}
	return text[:length]
}

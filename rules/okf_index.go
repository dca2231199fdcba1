package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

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

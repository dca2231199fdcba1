package rules

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "skill/link", Severity: lint.Error,
	Summary: "A link in a skill's Markdown, or a path from a variable for its folder, names no file or no heading. " +
		"Letter case counts.",
	Reason: "The skill sends the agent to something that is not there. It is an error for a link of `SKILL.md` into " +
		"`references/`, `scripts/` or `assets/`, and otherwise a warning. Placeholders and templates are not checked.",
	Fix: "Follows a target that moved in the same change, that differs only in letter case or by `.md`, " +
		"or whose path has backslashes or ends in `.html`.",
	Hides: []string{"link/broken", "link/anchor"}, TakesOver: true,
	OnRepository: onSkillFiles(func(p skillPass) {
		graph := bundle.New(bundle.Parts{Context: &bundle.Context{}, Files: bundle.NewTree(p.Files)})
		parallel.Each(len(p.markdown), func(i int) {
			defer lint.Blame(p.markdown[i])
			if page := openSkillPage(p, graph, p.markdown[i]); page != nil {
				p.Checked(page.path)
				page.checkLinks()
				page.checkVariablePaths()
			}
		})
	}),
})

// skillPage is one Markdown file of a skill.
type skillPage struct {
	skillPass
	skillDocument
	// skill is the skill's folder.
	skill string
	// graph has no records. It lends the skill what the rules for bundles know about files and anchors.
	graph      *bundle.Bundle
	isSpecimen func() bool
}

// openSkillPage returns nil for a page that other rules speak for.
func openSkillPage(p skillPass, graph *bundle.Bundle, path string) *skillPage {
	skill, _ := discover.SkillOfPage(p.Files, path)
	page := &skillPage{skillPass: p, skillDocument: skillDocument{path: path}, skill: skill, graph: graph}
	page.isSpecimen = sync.OnceValue(page.findSpecimen)
	isInnerBundle := func(root string) bool { return source.Within(root, skill) && source.Within(path, root) }
	switch {
	case discover.IsSkillFile(path):
		page.Document = p.byDir[skill].doc()
	case slices.ContainsFunc(p.Bundles, isInnerBundle):
		return nil
	default:
		page.Document = document.Load(p.Files.ReadPath(path))
	}
	if page.Problem != nil && !utf8.ValidString(page.Text) {
		return nil
	}
	return page
}

// skillLink is a link, or a path from a variable, that has been followed.
type skillLink struct {
	document.Piece
	// written is the path without variable and fragment, and bases are the folders that it may start from.
	written, fragment   string
	bases               []string
	target              string
	exists, hasVariable bool
}

// follow fills in where a link leads. If it leads nowhere, its target is the one from its first base.
func (p *skillPage) follow(l *skillLink) {
	withoutLine, _, _ := strings.Cut(l.written, ":")
	for _, base := range l.bases {
		for _, written := range []string{l.written, withoutLine} {
			l.target = source.Join(base, written)
			if l.exists = p.Files.Keeps(l.target); l.exists {
				return
			}
		}
	}
	l.target = source.Join(l.bases[0], l.written)
}

func (p *skillPage) checkLinks() {
	outline := p.Outline()
	mayBeFaulty := func(destination string) bool { return p.faultyLink(document.Piece{Text: destination}) != nil }
	if !outline.LacksLinks && !slices.ContainsFunc(outline.Links, mayBeFaulty) {
		return
	}
	if problem := p.BodyLimit(); problem != nil {
		finding := problemFinding(p.path, problem)
		finding.Message = "the links were not checked: " + finding.Message
		if !discover.IsSkillFile(p.path) {
			finding.Default = lint.Warning
		}
		p.Report(finding)
		return
	}
	for _, piece := range p.LinksWhere(mayBeFaulty) {
		if l := p.faultyLink(piece); l != nil && !p.isExample(l) {
			p.Report(p.finding(l, "the link to ", func(doc *document.Document, target string) []source.Edit {
				return retarget(p.graph, doc, p.asBundleLink(l), target)
			}))
		}
	}
}

// faultyLink returns nil for a link that is sound, or that is not meant for a file of this repository.
func (p *skillPage) faultyLink(piece document.Piece) *skillLink {
	l := &skillLink{Piece: piece, target: p.path, exists: true}
	l.written, l.fragment = bundle.SplitDestination(piece.Text)
	if !bundle.IsLocal(piece.Text) || isPlaceholder(l.written) || isPlaceholder(l.fragment) {
		return nil
	}
	if l.written != "" {
		l.bases = p.basesOf(l.written)
		if strings.HasPrefix(l.written, "/") {
			l.written = "." + l.written
		}
		p.follow(l)
	}
	if p.lacksAnchor(l) || !l.exists && p.isMeantForHere(l) {
		return l
	}
	return nil
}

// basesOf returns the folders from which an agent tries a link: the page's, the skill's, and that in which it works.
func (p *skillPage) basesOf(written string) []string {
	project := source.Parent(source.Parent(agentFolderAround(p.skill)))
	if strings.HasPrefix(written, "/") {
		return []string{project, p.skill, ""}
	}
	bases := []string{source.Parent(p.path), p.skill}
	if strings.Contains(written, "/") && written[0] != '.' && !p.isInOwnFolder(source.Join(p.skill, written)) {
		return append(bases, project)
	}
	return bases
}

// lacksAnchor reports whether a link leads to a file, but to no heading of it.
func (p *skillPage) lacksAnchor(l *skillLink) bool {
	if !l.exists || l.fragment == "" || !bundle.IsMarkdown(l.target) {
		return false
	}
	if sectionsAsWritten.Of(p.Repository, l.target)[l.fragment] || hasAnchor(p.graph, l.target, l.fragment) {
		return false
	}
	// A SKILL.md that cannot be read has a finding of its own.
	return !discover.IsSkillFile(l.target) || linkPages.Of(p.graph, l.target).problem == nil
}

// sectionsAsWritten holds the anchors of a file's lines that start with "##". An agent reads the text, and finds such
// a section even behind a code fence that was never closed. It also spares parsing most targets.
var sectionsAsWritten = lint.ShareByKey(func(r *lint.Repository, path string) map[string]bool {
	text, _ := r.Files.ReadPath(path) // hasAnchor tells of a file that cannot be read
	sections := map[string]bool{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "##") {
			sections[document.Slug(strings.TrimSpace(strings.TrimLeft(line, "#")))] = true
		}
	}
	return sections
})

var skillFolders = []string{discover.ReferencesFolder, "scripts", "assets"}

// isInOwnFolder reports whether a path lies in one of the folders that the specification gives a skill.
func (p *skillPage) isInOwnFolder(target string) bool {
	holds := func(folder string) bool { return source.Within(target, source.Join(p.skill, folder)) }
	return slices.ContainsFunc(skillFolders, holds)
}

// isCertain reports whether a link is one of SKILL.md to a missing part of the skill, which is never an example.
func (p *skillPage) isCertain(l *skillLink) bool {
	return !l.exists && !l.hasVariable && discover.IsSkillFile(p.path) && p.isInOwnFolder(l.target)
}

func (p *skillPage) asBundleLink(l *skillLink) *link {
	from := &bundle.Record{Path: p.path}
	label := p.LinkText(l.Span)
	return &link{from: from, Piece: l.Piece, target: l.target, fragment: l.fragment, label: label, exists: l.exists}
}

// finding describes a faulty link. rewrite returns the edits that give it another target.
func (p *skillPage) finding(
	l *skillLink, subject string, rewrite func(doc *document.Document, target string) []source.Edit,
) lint.Finding {
	var finding lint.Finding
	switch {
	case l.exists:
		finding = anchorFinding(p.graph, p.asBundleLink(l))
	case source.Escapes(l.target):
		finding.Message = subject + quote(l.Text) + " leaves the repository"
		finding.Help = "link to a file inside it, or use a URL"
	case p.Files.GitIgnores(l.target):
		finding.Message = subject + quote(l.Text) + " names what git ignores, so a clone lacks it"
		finding.Help = "commit " + lint.Shorten(l.target) + ", or drop the link"
	default:
		finding.Message = subject + quote(l.Text) + " names nothing"
		finding.Help = "correct the path, or add " + lint.Shorten(l.target)
	}
	finding.Place = lint.AtSpan(p.path, "link", l.Span)
	finding.Value = l.Text
	finding.Topic = linkTopic(p.path, l.Text)
	if !p.isCertain(l) {
		finding.Default = lint.Warning
	}
	if l.exists {
		return finding
	}
	// Looking for the target takes time, so it waits until the finding is reported.
	meant := sync.OnceValues(func() (target, why string) { return p.brokenPath(l).meant() })
	finding.Suggest = func() string {
		target, why := meant()
		switch {
		case target == "":
			return p.slipHelp(l)
		case p.leavesSectionBehind(l, target):
			return "link to the file that now has " + quote("#"+l.fragment) + "; the rest moved to " + target
		default:
			return why + " " + target
		}
	}
	finding.Fix = func(doc *document.Document) []source.Edit {
		if target, _ := meant(); target != "" && !p.leavesSectionBehind(l, target) {
			return rewrite(doc, target)
		}
		return nil
	}
	return finding
}

package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// link is a link or path field that leads to nothing, or to a fragment that is not surely there.
type link struct {
	from *bundle.Record
	document.Piece
	target, fragment string
	isField, exists  bool
}

func (l *link) finding() lint.Finding {
	place := lint.AtKey(l.from, "link")
	place.Span = &l.Span
	return lint.Finding{Place: place, Value: l.Text, Topic: linkTopic(place.Path, l.Text)}
}

func linkTopic(path, destination string) lint.Topic {
	return lint.Topic{Path: path, Name: "link " + destination}
}

// follow fills in where the link leads, and reports whether there may be something to say about it.
func (l *link) follow(b *bundle.Bundle) (isDoubtful bool) {
	var path string
	path, l.fragment = bundle.SplitDestination(l.Text)
	l.target, l.exists = b.FollowLink(l.from.Path, path, l.isField)
	if !l.exists {
		return true
	}
	if l.fragment == "" {
		return false
	}
	if !bundle.IsMarkdown(l.target) {
		l.target = pageOfFolder(b, l.target, l.fragment)
	}
	return l.target != "" && !hasAnchor(b, l.target, l.fragment)
}

var doubtfulLinks = bundle.Derive(func(b *bundle.Bundle) []link {
	records := b.WithBodyFacts()
	byRecord := make([][]link, len(records))
	parallel.EachOfMany(len(records), func(i int) { byRecord[i] = doubtfulLinksOf(b, records[i]) })
	return slices.Concat(byRecord...)
})

// doubtfulLinksOf reads a document only if the cheap scan found something that may be a faulty link.
func doubtfulLinksOf(b *bundle.Bundle, r *bundle.Record) []link {
	defer lint.Blame(r.Path)
	type written struct {
		text    string
		isField bool
	}
	// suspects holds what following each text has shown.
	var suspects map[written]link
	for fact := range r.All() {
		scanned := link{from: r, Piece: document.Piece{Text: fact.Text}, isField: fact.Is(bundle.FactPath)}
		if (scanned.isField || fact.Is(bundle.FactLink)) && scanned.follow(b) {
			if suspects == nil {
				suspects = map[written]link{}
			}
			suspects[written{fact.Text, scanned.isField}] = scanned
		}
	}
	if suspects == nil {
		return nil
	}
	var doubtful []link
	add := func(text written, span source.Span) {
		if l, isSuspect := suspects[text]; isSuspect {
			l.Span = span
			doubtful = append(doubtful, l)
		}
	}
	isSuspect := func(destination string) bool { return suspects[written{text: destination}].from != nil }
	b.Files.Inspect(r.Path, func(doc *document.Document) {
		for _, piece := range doc.LinksWhere(isSuspect) {
			add(written{text: piece.Text}, piece.Span)
		}
		for _, field := range bundle.PathFields(doc.Front) {
			add(written{field.Text, true}, field.Span)
		}
	})
	return doubtful
}

var _ = register(lint.Rule{
	ID: "link/broken", Severity: lint.Warning,
	Summary: "A link, an image or a path field points to a file that is missing, or that git ignores. " +
		"Letter case counts.",
	Reason: "An agent that follows it finds nothing. Links in HTML count too; code, mathematics and URLs are not " +
		"checked. A link may leave the bundle, and a path field may also start at the top of the repository.",
	Fix: "Follows a target that moved in the same change, that differs only in letter case or by `.md`, or whose " +
		"path was written from the top of the bundle or the repository.",
	OnBundle: func(p *lint.BundlePass) {
		links := doubtfulLinks.Of(p.Bundle)
		parallel.Each(len(links), func(i int) {
			l := &links[i]
			defer lint.Blame(l.from.Path)
			if !l.exists && !isForgePage(l.target) {
				p.Report(brokenLink(p, l))
			}
		})
	},
})

func brokenLink(p *lint.BundlePass, l *link) lint.Finding {
	finding := l.finding()
	if source.Escapes(l.target) {
		finding.Message = "the link to " + quote(l.Text) + " leaves the repository"
		finding.Help = "link to a file inside it, or use a URL"
		finding.Cause = "links that leave the repository"
		return finding
	}
	finding.Message = "the link to " + quote(l.Text) + " names nothing"
	finding.Help = "correct the path, or add " + lint.Shorten(l.target)
	finding.Cause = "links to " + lint.Shorten(outermostMissing(p.Bundle, l.target)) + ", which is missing"
	if meant, why := brokenPathInBundle(p, l).meant(); meant != "" {
		finding.Help = why + " " + meant
		finding.Cause = "links whose targets are at other paths"
		finding.Fix = func(doc *document.Document) []source.Edit { return retarget(p.Bundle, doc, l, meant) }
	} else if line, isIgnored := p.Files.GitIgnores(l.target); isIgnored {
		finding.Message = "the link to " + quote(l.Text) + " names what git ignores, so a clone lacks it"
		finding.Help = "link to something that is committed, or take " + quote(line.Text) + " out of " + line.Path
	} else {
		finding.Suggest = func() string { return guessHelp(p.Bundle, l) }
	}
	return finding
}

// outermostMissing returns a missing path itself, or the outermost folder of it that is missing too, with a "/".
func outermostMissing(b *bundle.Bundle, target string) string {
	missing := target
	for dir := source.Parent(target); !b.Files.Keeps(dir); dir = source.Parent(dir) {
		missing = dir + "/"
	}
	return missing
}

// isForgePage recognises the relative links that GitHub resolves to pages of the project, such as ../../issues/7.
func isForgePage(target string) bool {
	rest, isTwoUp := strings.CutPrefix(target, "../../")
	page, _, _ := strings.Cut(rest, "/")
	return isTwoUp && slices.Contains(forgePages, page)
}

var forgePages = strings.Fields(`actions blame blob branches commit commits compare discussions graphs issues labels
	milestones projects pull pulls raw releases security tags tree wiki`)

var _ = register(lint.Rule{
	ID: "link/anchor", Severity: lint.Warning,
	Summary: "A link's fragment matches no heading or HTML anchor of its target.",
	Reason: "The section was renamed or removed. Headings get the anchors that GitHub gives them. " +
		"If a target outside the bundle cannot be read, a note says so.",
	OnBundle: func(p *lint.BundlePass) {
		for _, l := range doubtfulLinks.Of(p.Bundle) {
			if l.exists {
				p.Report(anchorFinding(p.Bundle, l))
			}
		}
	},
})

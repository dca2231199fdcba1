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
	// label is the text that a link shows. It is kept only to find the heading that a fragment may mean.
	label string
	// slot is set for a path field, which has no Span.
	slot   bundle.PathSlot
	exists bool
}

func (l *link) isField() bool { return l.slot != 0 }

func (l *link) finding() lint.Finding {
	place := lint.AtKey(l.from, "link")
	place.Slot = l.slot
	if !l.isField() {
		place.Span = &l.Span
	}
	return lint.Finding{Place: place, Value: l.Text, Topic: linkTopic(place.Path, l.Text)}
}

func linkTopic(path, destination string) lint.Topic {
	return lint.Topic{Path: path, Name: "link " + destination}
}

// follow fills in where the link leads, and reports whether there may be something to say about it.
func (l *link) follow(b *bundle.Bundle) (isDoubtful bool) {
	var path string
	path, l.fragment = bundle.SplitDestination(l.Text)
	l.target, l.exists = b.FollowLink(l.from.Path, path, l.isField())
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

var doubtfulLinks = bundle.Derive(func(b *bundle.Bundle) [][]link {
	records := b.WithBodyFacts()
	byRecord := make([][]link, len(records))
	parallel.EachOfMany(len(records), func(i int) { byRecord[i] = doubtfulLinksOf(b, records[i]) })
	return byRecord
})

func doubtfulLinksWhere(b *bundle.Bundle, isWanted func(*link) bool) []*link {
	var wanted []*link
	for _, links := range doubtfulLinks.Of(b) {
		for i := range links {
			if isWanted(&links[i]) {
				wanted = append(wanted, &links[i])
			}
		}
	}
	return wanted
}

func doubtfulLinksOf(b *bundle.Bundle, r *bundle.Record) []link {
	defer lint.Blame(r.Path)
	var doubtful []link
	for fact := range r.Each(bundle.FactPath) {
		field := link{from: r, Piece: document.Piece{Text: fact.Text}, slot: bundle.PathSlot(fact.Item)}
		if field.follow(b) {
			doubtful = append(doubtful, field)
		}
	}
	// The body is read only if the cheap scan found something that may be a faulty link.
	suspects := suspectsIn(b, r)
	if suspects == nil {
		return doubtful
	}
	isSuspect := func(destination string) bool { return suspects[destination] != nil }
	b.Files.Inspect(r.Path, func(doc *document.Document) {
		for _, piece := range doc.LinksWhere(isSuspect) {
			l := *suspects[piece.Text]
			l.Span = piece.Span
			if l.exists {
				l.label = doc.LinkText(piece.Span)
			}
			doubtful = append(doubtful, l)
		}
	})
	return doubtful
}

// suspectsIn returns, by their text, the things in a body that would be doubtful if they were links; nil if none.
func suspectsIn(b *bundle.Bundle, r *bundle.Record) map[string]*link {
	var suspects map[string]*link
	for fact := range r.Each(bundle.FactLink) {
		scanned := link{from: r, Piece: document.Piece{Text: fact.Text}}
		if suspects[fact.Text] != nil || !scanned.follow(b) {
			continue
		}
		if suspects == nil {
			suspects = map[string]*link{}
		}
		suspects[fact.Text] = new(scanned)
	}
	return suspects
}

var _ = register(lint.Rule{
	ID: "link/broken", Severity: lint.Warning,
	Summary: "A link, an image or a path field points to a file that is missing, or that git ignores. " +
		"Letter case counts.",
	Reason: "An agent that follows it finds nothing. Links in HTML count too; code, mathematics and URLs are not " +
		"checked. A link may leave the bundle, and a path field may also start at the top of the repository.",
	Fix: "Follows a target that moved in the same change, that differs only in letter case or by `.md`, or whose " +
		"path was written from the top of the bundle or the repository. " +
		"A moved file that is no document of the bundle has to be unchanged.",
	OnBundle: func(p *lint.BundlePass) {
		broken := doubtfulLinksWhere(p.Bundle, func(l *link) bool { return !l.exists && !isForgePage(l.target) })
		// The pages of a folder often have the same broken links, as in a menu.
		var known parallel.Memo[route, deadEnd]
		lint.ReportEach(p.Pass, broken, func(l *link) lint.Finding {
			defer lint.Blame(l.from.Path)
			end := known.Get(routeOf(p, l), func() deadEnd { return deadEndOf(p, l) })
			return brokenLink(p.Bundle, l, end)
		})
	},
})

// route is all of a link that its deadEnd depends on.
type route struct {
	// from is the folder of the link's page, or the page itself if a change has moved it.
	from, path string
	isField    bool
}

func routeOf(p *lint.BundlePass, l *link) route {
	path, _ := bundle.SplitDestination(l.Text)
	for _, change := range p.Changes {
		if previous := change.Previous(l.from); previous != nil && previous.Path != l.from.Path {
			return route{l.from.Path, path, l.isField()}
		}
	}
	return route{source.Parent(l.from.Path), path, l.isField()}
}

// deadEnd is what can be said of where a broken link leads.
type deadEnd struct {
	// fault completes "the link to x".
	fault, help, cause string
	// meant is the file that the link surely means, or "".
	meant string
	// mayGuess is true if nothing explains the link.
	mayGuess bool
}

func deadEndOf(p *lint.BundlePass, l *link) deadEnd {
	const elsewhere = "links whose targets are at other paths"
	broken := brokenPathInBundle(p, l)
	if source.Escapes(l.target) {
		const fault = "leaves the repository"
		if meant, why := broken.afterMove(); meant != "" {
			return deadEnd{fault: fault, help: why + " " + meant, cause: elsewhere, meant: meant}
		}
		const help = "link to a file inside it, or use a URL"
		return deadEnd{fault: fault, help: help, cause: "links that leave the repository"}
	}
	const fault = "names nothing"
	if meant, why := broken.meant(); meant != "" {
		return deadEnd{fault: fault, help: why + " " + meant, cause: elsewhere, meant: meant}
	}
	cause := "links to " + lint.Shorten(outermostMissing(p.Bundle, l.target)) + ", which is missing"
	if line, isIgnored := p.Files.GitIgnores(l.target); isIgnored {
		help := "link to something that is committed; or, if the file is there and belongs in git, take " +
			quote(line.Text) + " out of " + line.Path
		return deadEnd{fault: "names what git ignores, so a clone lacks it", help: help, cause: cause}
	}
	help := "correct the path, or add " + lint.Shorten(l.target)
	return deadEnd{fault: fault, help: help, cause: cause, mayGuess: true}
}

func brokenLink(b *bundle.Bundle, l *link, end deadEnd) lint.Finding {
	finding := l.finding()
	finding.Message = "the link to " + quote(l.Text) + " " + end.fault
	finding.Help, finding.Cause = end.help, end.cause
	if meant := end.meant; meant != "" {
		finding.Fix = func(doc *document.Document) []source.Edit { return retarget(b, doc, l, meant) }
	}
	if end.mayGuess {
		finding.Suggest = func() string { return guessHelp(b, l) }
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
		astray := doubtfulLinksWhere(p.Bundle, func(l *link) bool { return l.exists })
		lint.ReportEach(p.Pass, astray, func(l *link) lint.Finding { return anchorFinding(p.Bundle, l) })
	},
})

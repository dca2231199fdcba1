package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// link is a link or path field that leads to nothing, or to a fragment that is not surely there.
type link struct {
	from *bundle.Record
	document.Piece
	// field is set for a path field.
	field            *document.Value
	target, fragment string
	exists           bool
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
func (l *link) follow(b *bundle.Bundle, isField bool) (isDoubtful bool) {
	var path string
	path, l.fragment = bundle.SplitDestination(l.Text)
	l.target, l.exists = b.FollowLink(l.from.Path, path, isField)
	if !l.exists {
		return true
	}
	return l.fragment != "" && bundle.IsMarkdown(l.target) && !hasAnchor(b, l.target, l.fragment)
}

var doubtfulLinks = bundle.Derive(func(b *bundle.Bundle) []link {
	byRecord := parallel.Map(b.WithBodyFacts(), func(r *bundle.Record) []link { return doubtfulLinksOf(b, r) })
	return slices.Concat(byRecord...)
})

// doubtfulLinksOf parses a document only if the cheap scan found something that may be a faulty link.
func doubtfulLinksOf(b *bundle.Bundle, r *bundle.Record) []link {
	defer lint.Blame(r.Path)
	if !mayHaveDoubtfulLink(b, r) {
		return nil
	}
	var links []link
	doc := b.Read(r.Path)
	for _, piece := range doc.Markdown().Links {
		links = append(links, link{from: r, Piece: piece})
	}
	for _, field := range bundle.PathFields(doc.Front) {
		links = append(links, link{from: r, Piece: document.Piece{Text: field.Text, Span: field.Span}, field: field})
	}
	var doubtful []link
	for _, l := range links {
		if l.follow(b, l.field != nil) && bundle.IsLocal(l.Text) {
			doubtful = append(doubtful, l)
		}
	}
	return doubtful
}

func mayHaveDoubtfulLink(b *bundle.Bundle, r *bundle.Record) bool {
	for fact := range r.All() {
		if !fact.Is(bundle.FactLink) && !fact.Is(bundle.FactPath) {
			continue
		}
		scanned := link{from: r, Piece: document.Piece{Text: fact.Text}}
		if scanned.follow(b, fact.Is(bundle.FactPath)) {
			return true
		}
	}
	return false
}

var _ = register(lint.Rule{
	ID: "link/broken", Severity: lint.Warning,
	Summary: "A link, an image or a path field names nothing in the tree that is checked. Letter case counts.",
	Reason:  "An agent that follows it finds nothing. Links that leave the bundle resolve against the repository; code and URLs are not checked.",
	Fix:     "Follows a target that moved in the same change, or that differs only in letter case.",
	OnBundle: func(p *lint.BundlePass) {
		links := doubtfulLinks.Of(p.Bundle)
		parallel.Each(len(links), func(i int) {
			l := &links[i]
			defer lint.Blame(l.from.Path)
			if l.exists || source.Escapes(l.target) && source.Base(l.target) != ".." && isForgePage(l.target) {
				return
			}
			finding := l.finding()
			finding.Message, finding.Help = "the link to "+quote(l.Text)+" names nothing", "correct the path, or add "+lint.Shorten(l.target)
			if source.Escapes(l.target) {
				finding.Message, finding.Help = "the link to "+quote(l.Text)+" leaves the repository", "link to a file inside it, or use a URL"
			} else if meant, why := meantTarget(p, l); meant != "" {
				finding.Help = why + " " + meant
				finding.Fix = func(doc *document.Document) []source.Edit { return retarget(p.Bundle, doc, l, meant) }
			}
			p.Report(finding)
		})
	},
})

// isForgePage recognises the relative links that GitHub resolves to pages of the project, such as ../../issues/7.
func isForgePage(target string) bool {
	page, _, _ := strings.Cut(strings.TrimPrefix(target, "../../"), "/")
	return slices.Contains([]string{"issues", "pull", "pulls", "commit", "commits", "compare", "releases", "actions", "wiki", "discussions", "tree", "blob"}, page)
}

func meantTarget(p *lint.BundlePass, l *link) (path, why string) {
	written, _ := bundle.SplitDestination(l.Text)
	for _, change := range p.Changes {
		previous := change.Previous(l.from)
		if previous == nil {
			previous = l.from
		}
		for _, target := range change.Old.LinkTargets(previous.Path, written, l.field != nil) {
			if moved := change.MovedTo(target); moved != "" {
				return moved, "its target moved to"
			}
			if previous.Path != l.from.Path && change.Old.Files.Exists(target) && p.Files.Exists(target) {
				return target, "this file moved; its target is still"
			}
		}
	}
	for _, target := range p.LinkTargets(l.from.Path, written, l.field != nil) {
		if path = inOtherCase(p.Bundle, target); path != "" {
			return path, "letter case counts: the file is"
		}
	}
	return "", ""
}

// byLowerCaseName holds the paths in a folder, by their last element in lower case.
var byLowerCaseName = bundle.DeriveByKey(func(b *bundle.Bundle, dir string) map[string][]string {
	names := map[string][]string{}
	for _, path := range b.Files.List(dir) {
		folded := strings.ToLower(source.Base(path))
		names[folded] = append(names[folded], path)
	}
	return names
})

// inOtherCase returns the one existing path that differs from a target only in letter case.
func inOtherCase(b *bundle.Bundle, target string) string {
	path := ""
	for element := range strings.SplitSeq(target, "/") {
		if exact := source.Join(path, element); b.Files.Exists(exact) {
			path = exact
			continue
		}
		names := byLowerCaseName.Of(b, path)[strings.ToLower(element)]
		if len(names) != 1 {
			return ""
		}
		path = names[0]
	}
	return path
}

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

var _ = register(lint.Rule{
	ID: "link/wikilink", Severity: lint.Note,
	Summary: "A `[[name]]` in prose matches no document's file name, path, id or title.",
	Reason:  "OKF does not take it for a link, and here not even a wiki editor would find its target.",
	OnBundle: func(p *lint.BundlePass) {
		names := sync.OnceValue(func() map[string]bool {
			names := map[string]bool{}
			for _, own := range parallel.Map(p.Records, func(r *bundle.Record) [3]string {
				return [3]string{suggest.Fold(strings.TrimSuffix(source.Base(r.Path), ".md")), suggest.Fold(r.Name()), r.Text(bundle.FactTitle)}
			}) {
				names[own[0]], names[own[1]], names[own[2]] = true, true, true
			}
			return names
		})
		matches := func(r *bundle.Record, name string) bool {
			_, exists := p.FollowLink(r.Path, name, true)
			return exists || names()[suggest.Fold(name)] || names()[suggest.Fold(source.Base(strings.TrimSuffix(name, ".md")))]
		}
		records := p.WithBodyFacts()
		lint.VisitAll(records, func(r *bundle.Record) {
			if !slices.ContainsFunc(r.Texts(bundle.FactWikilink), func(name string) bool { return !matches(r, name) }) {
				return
			}
			for _, wikilink := range p.Read(r.Path).Wikilinks() {
				if !matches(r, wikilink.Text) {
					finding := (&link{from: r, Piece: wikilink}).finding()
					finding.Message, finding.Help = "the wikilink "+quote(wikilink.Text)+" matches no document", "write a Markdown link to an existing document"
					p.Report(finding)
				}
			}
		})
	},
})

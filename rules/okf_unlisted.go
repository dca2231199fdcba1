package rules

import (
	"path"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var _ = register(lint.Rule{
	ID: "okf/unlisted", Severity: lint.Off, OptIn: true,
	Summary: "A folder has an `index.md` that does not link to one of the concepts beside it.",
	Reason: "An agent that goes by the index never finds the concept. OKF does not demand a complete index, " +
		"so the rule runs only if the config names it. A README and the like need no entry.",
	Fix: "Adds an entry with the concept's title and description, in the style of the index's list, " +
		"after the last entry of the same type.",
	OnBundle: func(p *lint.BundlePass) {
		concepts := map[string][]*bundle.Record{}
		var indexes []*bundle.Record
		for _, r := range p.Records {
			switch {
			case source.Base(r.Path) == "index.md":
				indexes = append(indexes, r)
			case r.Type != "" && !r.Unreadable && !bundle.IsGuide(r.Path):
				concepts[source.Parent(r.Path)] = append(concepts[source.Parent(r.Path)], r)
			}
		}
		lint.Visit(indexes, func(index *bundle.Record) { checkListing(p, index, concepts[source.Parent(index.Path)]) })
	},
})

func checkListing(p *lint.BundlePass, index *bundle.Record, concepts []*bundle.Record) {
	if len(concepts) == 0 {
		return
	}
	doc := p.Read(index.Path)
	if doc.Problem != nil && doc.Problem.Kind != document.Absent || doc.Markdown().OverLimit != nil {
		return
	}
	list := readListing(p.Bundle, index, doc)
	for _, concept := range concepts {
		if list.has(concept) {
			continue
		}
		name := source.Base(concept.Path)
		p.Report(lint.Finding{
			Place:   lint.AtSpan(index.Path, "entry", source.LineAt(doc.Text, doc.BodyStart)),
			Value:   name,
			Message: "the index does not list " + quote(name),
			Help:    "add an entry that links to it, with its title and description",
			Related: []lint.Related{{Place: lint.AtRecord(concept), Message: "the concept"}},
			Fix:     lint.Edits(list.add(concept, p.Read(concept.Path).Front)),
		})
	}
}

// listing is what an index links to, and how it writes its entries.
type listing struct {
	doc     *document.Document
	targets map[string]bool
	// attempts are the folded names in its broken links and wikilinks, which other rules report.
	attempts map[string]bool
	// lastOfType, lastConcept and last are list items that a new entry can follow, the best first.
	lastOfType        map[string]*listItem
	lastConcept, last *listItem
	// swallowsItsEnd is asked only if there is no such item.
	swallowsItsEnd func() bool
}

func readListing(b *bundle.Bundle, index *bundle.Record, doc *document.Document) *listing {
	l := &listing{doc: doc, targets: map[string]bool{}, attempts: map[string]bool{}, lastOfType: map[string]*listItem{}}
	l.swallowsItsEnd = sync.OnceValue(func() bool { return swallowsItsEnd(doc) })
	for _, name := range index.Texts(bundle.FactWikilink) {
		l.attempts[foldedName(name)] = true
	}
	readUpTo := 0
	for _, link := range doc.Markdown().Links {
		written, _ := bundle.SplitDestination(link.Text)
		if !bundle.IsLocal(link.Text) || written == "" {
			continue
		}
		target, exists := b.FollowLink(index.Path, written, false)
		if !exists {
			l.attempts[foldedName(written)] = true
			continue
		}
		l.targets[target] = true
		if link.Span.Start < readUpTo {
			continue // only the first link of a line can be an entry's
		}
		line := source.LineAt(doc.Text, link.Span.Start)
		readUpTo = line.End
		if item := readListItem(doc, line); item != nil {
			l.note(item, index, b.TrackedAt(target))
		}
	}
	return l
}

// note takes in a list item. target is nil if it leads to no document.
func (l *listing) note(item *listItem, index, target *bundle.Record) {
	l.last = item
	if target == nil || target.Type == "" || source.Parent(target.Path) != source.Parent(index.Path) {
		return
	}
	item.target = target
	l.lastConcept, l.lastOfType[target.Type] = item, item
}

func foldedName(link string) string {
	name := source.Base(link)
	return suggest.Fold(strings.TrimSuffix(name, path.Ext(name)))
}

func (l *listing) has(concept *bundle.Record) bool {
	title := suggest.Fold(concept.Text(bundle.FactTitle))
	return l.targets[concept.Path] || l.attempts[foldedName(concept.Path)] || title != "" && l.attempts[title]
}

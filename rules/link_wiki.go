package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var _ = register(lint.Rule{
	ID: "link/wikilink", Severity: lint.Note,
	Summary: "A `[[wikilink]]` or an `![[embed]]` names no file, or no heading or block of it.",
	Reason: "OKF does not take it for a link, and here not even a wiki editor would find its target. " +
		"As in Obsidian, the name is the end of a path, in any letter case. " +
		"A document's title, alias or id counts too.",
	OnBundle: func(p *lint.BundlePass) {
		lacksWikilinks := func(r *bundle.Record) bool { return !r.Has(bundle.FactWikilink) }
		lint.VisitAll(slices.DeleteFunc(slices.Clone(p.WithBodyFacts()), lacksWikilinks), func(r *bundle.Record) {
			faults := wikilinkFaults(p.Bundle, r)
			if faults == nil {
				return
			}
			isFaulty := func(target string) bool { return faults[target] != nil }
			p.Files.Inspect(r.Path, func(doc *document.Document) {
				for _, wikilink := range doc.WikilinksWhere(isFaulty) {
					finding := *faults[wikilink.Text]
					finding.Place = lint.AtKey(r, "link")
					finding.Span = new(wikilink.Span)
					p.Report(finding)
				}
			})
		})
	},
})

// wikilinkFaults holds, by target, the fault of each thing in a record that may be a wikilink; nil if none has any.
func wikilinkFaults(b *bundle.Bundle, r *bundle.Record) map[string]*lint.Finding {
	var faults map[string]*lint.Finding
	for target := range r.Each(bundle.FactWikilink) {
		if faults[target.Text] != nil {
			continue
		}
		if fault := wikilinkFault(b, r, target.Text); fault != nil {
			if faults == nil {
				faults = map[string]*lint.Finding{}
			}
			faults[target.Text] = fault
		}
	}
	return faults
}

// wikilinkFault returns a finding without its place; nil if the wikilink leads somewhere.
func wikilinkFault(b *bundle.Bundle, from *bundle.Record, target string) *lint.Finding {
	name, sections, _ := strings.Cut(target, "#")
	name = strings.TrimSpace(name)
	files := b.FollowWikilink(from.Path, name)
	if files == nil {
		finding := &lint.Finding{
			Value:   name,
			Message: "the wikilink " + quote(name) + " matches no document",
			Help:    "write a Markdown link to an existing document",
			Cause:   "wikilinks to " + quote(strings.ToLower(name)) + ", which matches no document",
		}
		if others := b.FilesNamed(source.Base(name)); len(others) == 1 {
			finding.Help = didYouMean(strings.TrimSuffix(source.Relative(others[0], b.Root), ".md"))
		}
		return finding
	}
	for section := range strings.SplitSeq(sections, "#") {
		has := func(file string) bool { return hasSection(b, file, strings.TrimSpace(section)) }
		if !slices.ContainsFunc(files, has) {
			return &lint.Finding{
				Value:   target,
				Message: source.Base(files[0]) + " has no heading or block " + quote(section),
				Help:    "name one of its headings, or drop that part of the wikilink",
			}
		}
	}
	return nil
}

// hasSection is true for what cannot be looked up, such as a page of a PDF.
func hasSection(b *bundle.Bundle, file, section string) bool {
	if section == "" || !bundle.IsMarkdown(file) || !b.Files.Is(file, source.File) {
		return true
	}
	if strings.HasPrefix(section, "^") {
		return wikiSections.Of(b, file)[strings.ToLower(section)]
	}
	if r := b.TrackedAt(file); r != nil && surelyHasAnchor(b, r, document.Slug(section)) {
		return true
	}
	known := wikiSections.Of(b, file)
	return known == nil || known[suggest.Fold(section)]
}

// wikiSections holds a file's folded headings, and the ids of its blocks. It is nil for a file that is past a limit.
var wikiSections = bundle.DeriveByKey(func(b *bundle.Bundle, path string) map[string]bool {
	doc := b.Read(path)
	if doc.BodyLimit() != nil {
		return nil
	}
	sections := map[string]bool{}
	for _, heading := range doc.Headings() {
		sections[suggest.Fold(heading.Text)] = true
		sections[suggest.Fold(heading.Span.Of(doc.Text))] = true
	}
	for _, id := range doc.BlockIDs() {
		sections[strings.ToLower(id)] = true
	}
	return sections
})

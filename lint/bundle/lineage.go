package bundle

import (
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
)

var sourceTypes = sync.OnceValue(func() []string {
	return assets.TypeNamesWith(func(t *assets.Traits) bool { return t.Source })
})

// Sources returns the records that a wiki entry, skill or proposal rests on: those that its lineage lists
// name, and those that its body cites by link or in backticks. A part of a run that the body cites stands
// for the run; which types a list may name is up to its schema.
// external is true if a lineage list also gives a URL.
func (b *Bundle) Sources(r *Record) (sources []*Record, external bool) {
	seen := map[*Record]bool{nil: true, r: true}
	add := func(cited *Record) {
		if cited != nil && cited.IsComponent() {
			cited = b.owner(cited)
		}
		if !seen[cited] && cited.mayBe(sourceTypes()) {
			seen[cited], sources = true, append(sources, cited)
		}
	}
	b.eachReference(r, func(ref Reference) {
		if ref.Key == r.Definition.Traits.CitesIn {
			external = external || ref.Form == External
			add(ref.Target)
		}
	})
	for fact := range r.All() {
		if fact.Is(FactCitedLink) || fact.Is(FactCitedCode) || fact.Is(FactPath) {
			add(b.Cited(r, fact.Text))
		}
	}
	return sources, external
}

// Cited returns the record that a link or a code span in a body names, or nil.
func (b *Bundle) Cited(from *Record, text string) *Record {
	text = strings.TrimSpace(text)
	if r, _ := b.Find(from, text); r != nil {
		return r
	}
	if r := b.namelessFile(text, nil); r != nil {
		return r
	}
	return b.runBySlug(strings.TrimSuffix(text, ".md"))
}

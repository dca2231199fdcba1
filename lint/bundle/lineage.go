package bundle

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
)

// Sources returns the records that a wiki entry, skill or proposal rests on: those that its lineage lists
// name, and those that its body cites by link or in backticks. A cited part of a run stands for the run.
// external is true if a lineage list also gives a URL.
func (b *Bundle) Sources(r *Record) (sources []*Record, external bool) {
	kinds := []string{LoopRun, Experience, WikiEntry}
	seen := map[*Record]bool{nil: true, r: true}
	add := func(cited *Record) {
		if cited != nil && cited.IsComponent() {
			cited = b.owner(cited)
		}
		if !seen[cited] && cited.mayBe(kinds) {
			seen[cited], sources = true, append(sources, cited)
		}
	}
	b.eachReference(r, func(ref Reference) {
		if ref.Match == assets.MatchLineage && slices.Contains(ref.To, LoopRun) {
			external = external || ref.Form == External
			add(ref.Target)
		}
	})
	for fact := range r.All() {
		if fact.Key == FactCitedLink || fact.Key == FactCitedCode || fact.Key == FactPath {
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

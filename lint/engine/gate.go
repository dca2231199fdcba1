package engine

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// gateFindings reports the ways in which the new side checks less than every old side.
func (c *check) gateFindings(history []lint.Finding) []lint.Finding {
	var loosenings []lint.Loosening
	for i, files := range c.Sides.Old {
		against := c.loosenings(c.oldSide(files), history)
		if i == 0 {
			loosenings = against
			continue
		}
		loosenings = slices.DeleteFunc(loosenings, func(l lint.Loosening) bool {
			return !slices.ContainsFunc(against, func(other lint.Loosening) bool { return other.Path == l.Path && (other.What == l.What || l.Key != "") })
		})
	}
	if len(loosenings) == 0 {
		return nil
	}
	return c.repositoryFindings(c.current, c.Rules, loosenings)
}

func (c *check) loosenings(old *side, history []lint.Finding) []lint.Loosening {
	now := c.current
	loosenings := now.baseline.Additions(old.baseline, history)
	if now.config.Text != old.config.Text {
		for _, loosening := range now.config.Loosenings(old.config, c.Rules) {
			loosening.Gone = !now.files.Is(config.FileName, source.File)
			loosenings = append(loosenings, loosening)
		}
	}
	for _, root := range old.found.Roots {
		if !now.roots.Hold(root) && now.config.Text != old.config.Text && now.files.Is(root, source.Dir) {
			loosenings = append(loosenings, lint.Loosening{Place: lint.AtSpan(config.FileName, "", now.config.BundlesSpan), What: "stops checking " + lint.Quote(root)})
		}
	}
	for _, root := range now.unmarked {
		if len(now.bundle(root).Records) > 0 {
			place := lint.AtSpan(source.Join(root, "index.md"), "marker", source.Span{})
			place.Gone = !now.files.Is(place.Path, source.File)
			loosenings = append(loosenings, lint.Loosening{Place: place, What: "leaves nothing that marks " + lint.Quote(root) + " as a bundle, so later checks will not find it"})
		}
	}
	for _, root := range now.found.Roots {
		text := now.ignoreText(root)
		if text == "" {
			continue
		}
		earlier := source.ParsePatterns(root, old.earlierIgnoreText(root))
		for lines, number := source.NewLines(text), 1; number <= lines.Count(); number++ {
			span := lines.Line(number)
			if source.ParsePatterns(root, span.Of(text)).ExcludeBeyond(earlier) {
				loosenings = append(loosenings, lint.Loosening{Place: lint.AtSpan(source.Join(root, okfignore), "", span), What: "excludes " + lint.Quote(strings.TrimSpace(span.Of(text)))})
			}
		}
	}
	if c.touchesBundles() {
		for _, change := range now.changesFrom(old) {
			loosenings = append(loosenings, slices.Concat(parallel.Map(change.Pairs, func(pair bundle.Pair) []lint.Loosening { return newSuppressions(change.New, pair) })...)...)
		}
	}
	return loosenings
}

func newSuppressions(b *bundle.Bundle, pair bundle.Pair) (added []lint.Loosening) {
	if pair.New == nil || !pair.New.HasBodyFacts {
		return nil
	}
	for comment := range pair.New.Each(bundle.FactIgnore) {
		if comment.Text == "" || pair.Old != nil && pair.Old.Holds(bundle.FactIgnore, comment.Text) {
			continue
		}
		if comments := b.Document(pair.New.Path).Suppressions(); comment.Item < len(comments) {
			added = append(added, lint.Loosening{Place: lint.AtSpan(pair.New.Path, "", comments[comment.Item].Span), What: "suppresses " + lint.Shorten(comment.Text) + " in this file"})
		}
	}
	return added
}

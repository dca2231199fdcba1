package compare

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Loosenings returns the ways in which a side checks less than an old one. history is all that the branch has done to
// published records, which its allowances are for.
func Loosenings(now, old *load.Side, changes []load.Change, history []lint.Finding, rules lint.Rules) []lint.Loosening {
	return slices.Concat(
		now.Baseline.Additions(old.Baseline, history),
		ofConfig(now, old, rules),
		ofMarkers(now),
		ofIgnoreFiles(now, old),
		ofComments(changes),
	)
}

// SharedLoosenings returns the loosenings that hold against another old side too. A merge is not blamed for the rest.
func SharedLoosenings(loosenings, others []lint.Loosening) []lint.Loosening {
	// A loosening with a key is the same whatever it counts.
	name := func(l lint.Loosening) [2]string {
		if l.Key != "" {
			return [2]string{l.Path, l.Key}
		}
		return [2]string{l.Path, l.What}
	}
	isShared := map[[2]string]bool{}
	for _, other := range others {
		isShared[name(other)] = true
	}
	return slices.DeleteFunc(loosenings, func(l lint.Loosening) bool { return !isShared[name(l)] })
}

func ofConfig(now, old *load.Side, rules lint.Rules) []lint.Loosening {
	if now.Config.Text == old.Config.Text {
		return nil
	}
	loosenings := now.Config.Loosenings(old.Config, rules)
	for i := range loosenings {
		loosenings[i].Gone = !now.Files.Is(config.FileName, source.File)
	}
	for _, root := range old.Roots {
		if _, isChecked := now.RootOf(root); !isChecked && now.Files.Is(root, source.Dir) {
			place := lint.AtSpan(config.FileName, "", now.Config.BundlesSpan)
			loosenings = append(loosenings, lint.Loosening{Place: place, What: "stops checking " + lint.Quote(root)})
		}
	}
	return loosenings
}

func ofMarkers(now *load.Side) []lint.Loosening {
	var loosenings []lint.Loosening
	for _, root := range now.Unmarked {
		if b := now.Bundle(root); b == nil || len(b.Records) == 0 {
			continue
		}
		place := lint.AtSpan(source.Join(root, "index.md"), "marker", source.Span{})
		place.Gone = !now.Files.Is(place.Path, source.File)
		what := "leaves nothing that marks " + lint.Quote(root) + " as a bundle, so later checks will not find it"
		loosenings = append(loosenings, lint.Loosening{Place: place, What: what})
	}
	return loosenings
}

func ofIgnoreFiles(now, old *load.Side) []lint.Loosening {
	var loosenings []lint.Loosening
	for _, b := range now.Bundles {
		text := now.IgnoreText(b.Root)
		if text == "" {
			continue
		}
		earlier := source.ParsePatterns(b.Root, old.IgnoreTextFor(b.Root, now.Layout))
		lines := source.NewLines(text)
		for number := 1; number <= lines.Count(); number++ {
			line := lines.Line(number)
			if source.ParsePatterns(b.Root, line.Of(text)).ExcludeBeyond(earlier) {
				loosenings = append(loosenings, lint.Loosening{
					Place: lint.AtSpan(source.Join(b.Root, load.IgnoreFile), "", line),
					What:  "excludes " + lint.Quote(strings.TrimSpace(line.Of(text))),
				})
			}
		}
	}
	return loosenings
}

func ofComments(changes []load.Change) []lint.Loosening {
	var loosenings []lint.Loosening
	for _, change := range changes {
		for _, pair := range change.Pairs {
			for _, comment := range addedComments(change.After, pair) {
				place := comment.Place
				place.Subject, place.Key = "", ""
				what := "suppresses " + lint.Shorten(comment.Pattern) + " in this file"
				loosenings = append(loosenings, lint.Loosening{Place: place, What: what})
			}
		}
	}
	return loosenings
}

func addedComments(b *load.Bundle, pair bundle.Pair) []lint.Comment {
	if pair.New == nil || !pair.New.HasBodyFacts || !pair.New.Has(bundle.FactIgnore) {
		return nil
	}
	wasThere := map[string]bool{"": true}
	if pair.Old != nil {
		for fact := range pair.Old.Each(bundle.FactIgnore) {
			wasThere[fact.Text] = true
		}
	}
	var added []lint.Comment
	for fact := range pair.New.Each(bundle.FactIgnore) {
		if !wasThere[fact.Text] {
			added = append(added, b.Comment(pair.New, fact))
		}
	}
	return added
}

package rules

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var sureAnchors = bundle.DeriveByKey(func(_ *bundle.Bundle, r *bundle.Record) map[string]bool {
	return setOf(r.Headings().SureAnchors())
})

var anchorIndexByPath = bundle.DeriveByKey(func(b *bundle.Bundle, path string) *suggest.Index {
	return suggest.NewIndex(linkPages.Of(b, path).anchors)
})

// hasAnchor reports whether there is nothing to say about a link's fragment.
func hasAnchor(b *bundle.Bundle, path, fragment string) bool {
	name := strings.ToLower(fragment)
	record := b.TrackedAt(path)
	if record != nil && surelyHasAnchor(b, record, name) {
		return true
	}
	isLineRange := len(fragment) > 1 && fragment[0] == 'L' && strings.Trim(fragment, "LC-0123456789") == ""
	if isLineRange || strings.HasPrefix(fragment, ":~:") {
		return true
	}
	known := linkPages.Of(b, path)
	if known.problem != nil {
		// A record has a finding of its own for that. A symlink or a managed file is never read.
		return record != nil || !b.Files.Is(path, source.File)
	}
	return known.has(strings.TrimPrefix(name, "user-content-"))
}

// pageOfFolder returns the file that is shown for a folder, and that a fragment would be in: GitHub shows its README,
// and OKF's tools its index. It is "" if there is nothing to look into, or if one of them has the anchor.
func pageOfFolder(b *bundle.Bundle, dir, fragment string) (page string) {
	for _, name := range []string{"index.md", "README.md"} {
		path := source.Join(dir, name)
		if !b.Files.Is(path, source.File) {
			continue
		}
		if fragment == "readme" || hasAnchor(b, path, fragment) {
			return ""
		}
		page = path
	}
	return page
}

// surelyHasAnchor asks a record's facts, which spares parsing it.
func surelyHasAnchor(b *bundle.Bundle, r *bundle.Record, name string) bool {
	const longestSearched = 1024
	if headings := r.Headings(); len(headings) <= longestSearched {
		return headings.SurelyHave(name)
	}
	return sureAnchors.Of(b, r)[name]
}

func anchorFinding(b *bundle.Bundle, l *link) lint.Finding {
	finding := l.finding()
	target, fragment := source.Base(l.target), quote("#"+l.fragment)
	if problem := linkPages.Of(b, l.target).problem; problem != nil {
		finding.Message = fragment + " was not checked, since " + target + " cannot be read: " + problem.Message
		finding.Help, finding.AtMost = "in "+l.target+", "+problem.Help, lint.Note
		return finding
	}
	finding.Message = target + " has no heading or anchor " + fragment
	finding.Help = "link to one of its headings, or drop the fragment"
	finding.Cause = "links to " + quote(l.target+"#"+l.fragment) + ", which is no heading or anchor"
	finding.Suggest = func() string {
		if nearest, found := meantAnchor(b, l); found {
			return didYouMean("#" + nearest)
		}
		return ""
	}
	return finding
}

// meantAnchor makes no loose guess, since an agent would follow it and the link would pass.
func meantAnchor(b *bundle.Bundle, l *link) (string, bool) {
	const mostCompared, mostSlips = 256, 2
	page := linkPages.Of(b, l.target)
	if slug := document.Slug(l.fragment); slug != "" && page.has(slug) {
		return slug, true
	}
	isLong, mostEdits := len(page.anchors) > mostCompared, min(len(l.fragment)/3, mostSlips)
	var nearest string
	if isLong {
		nearest, _ = anchorIndexByPath.Of(b, l.target).Nearest(l.fragment, mostEdits)
	} else {
		nearest, _ = suggest.Nearest(l.fragment, page.anchors, mostEdits)
	}
	if nearest != "" {
		return nearest, true
	}
	// A link that shows a page's title says nothing of the section.
	if named := document.Slug(l.label); named != "" && named != page.title && page.has(named) {
		return named, true
	}
	if isLong {
		return "", false
	}
	return suggest.SpelledOut(l.fragment, page.anchors)
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
)

// linkPage is what the link rules need of a Markdown file that a fragment leads into. It does not hold the file's text.
type linkPage struct {
	// anchors are the fragments that lead somewhere on GitHub, sorted.
	anchors []string
	// title is the anchor of the first heading, if that is of level 1.
	title string
	// problem says why the anchors are not known.
	problem *document.Problem
}

func (p *linkPage) has(anchor string) bool {
	_, found := slices.BinarySearch(p.anchors, anchor)
	return found
}

var linkPages = bundle.DeriveByKey(func(b *bundle.Bundle, path string) *linkPage {
	page := &linkPage{}
	b.Files.Inspect(path, func(doc *document.Document) {
		page.problem = doc.BodyLimit()
		if doc.Problem != nil && doc.Problem.Kind != document.Absent {
			page.problem = doc.Problem
		}
		page.anchors = append(doc.Anchors(), "top") // which every browser knows
		if headings := doc.Headings(); len(headings) > 0 && headings[0].Level == 1 {
			page.title = document.Slug(headings[0].Text)
		}
	})
	slices.Sort(page.anchors)
	return page
})

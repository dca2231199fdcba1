package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Anchors returns the fragments that lead somewhere on GitHub, in lower case.
func (d *Document) Anchors() []string {
	var names []string
	for _, anchor := range d.PlacedAnchors() {
		names = append(names, anchor.Text)
	}
	return names
}

// PlacedAnchors is Anchors, each with the heading or the HTML that it leads to.
func (d *Document) PlacedAnchors() []Piece {
	var anchors []Piece
	uses := map[string]int{}
	for _, heading := range d.markdownOfHeadings().headingTexts {
		// The space beside an image stays in GitHub's slug, which other renderers trim.
		exact, trimmed := Slug(heading.Text), Slug(strings.TrimSpace(heading.Text))
		for _, base := range slices.Compact([]string{trimmed, exact}) {
			anchors = append(anchors, Piece{numbered(base, uses), heading.Span})
		}
	}
	for _, anchor := range d.markdownOfHeadings().htmlAnchors {
		name := strings.TrimPrefix(strings.ToLower(anchor.Text), "user-content-")
		anchors = append(anchors, Piece{name, anchor.Span})
	}
	return anchors
}

// numbered gives a slug that is taken the suffix -1, then -2, and so on.
func numbered(base string, uses map[string]int) string {
	slug := base
	for _, isTaken := uses[slug]; isTaken; _, isTaken = uses[slug] {
		uses[base]++
		slug = base + "-" + strconv.Itoa(uses[base])
	}
	uses[slug] = 0
	return slug
}

// Slug returns GitHub's anchor for the plain text of a heading.
func Slug(heading string) string { return strings.Map(inSlug, heading) }

// inSlug returns what a character becomes in a slug; -1 if it is dropped.
func inSlug(r rune) rune {
	switch {
	case r == ' ' || r == '-':
		return '-'
	case r < utf8.RuneSelf && isWordByte(byte(r)):
		return unicode.ToLower(r)
	case r < utf8.RuneSelf:
		return -1
	case unicode.In(r, unicode.L, unicode.Nd, unicode.M, unicode.Pc, unicode.Nl, unicode.Other_Alphabetic):
		return unicode.ToLower(r)
	default:
		return -1
	}
}

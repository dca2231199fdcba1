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
func Slug(heading string) string { return string(appendSlug(make([]byte, 0, 64), heading)) }

func appendSlug(slug []byte, heading string) []byte {
	for _, r := range heading {
		if r < utf8.RuneSelf {
			if kept := inSlug[r]; kept != 0 {
				slug = append(slug, kept)
			}
		} else if unicode.In(r, unicode.L, unicode.Nd, unicode.M, unicode.Pc, unicode.Nl, unicode.Other_Alphabetic) {
			slug = utf8.AppendRune(slug, unicode.ToLower(r))
		}
	}
	return slug
}

// inSlug holds what each character of ASCII becomes in a slug; 0 if it is dropped.
var inSlug = func() (table [utf8.RuneSelf]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isWordByte(c) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	table[' '], table['-'] = '-', '-'
	return table
}()

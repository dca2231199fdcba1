package document

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// Titles are the texts of a body's top lines that are headings, as they are written, each with a line end.
// Few documents are ever linked into, so anchors are made of them only on demand.
type Titles string

// scanTitles writes into the document's own memory.
func (d *Document) scanTitles() Titles {
	d.titlesOnce.Do(func() {
		if d.Body() != "" {
			d.titles = Titles(d.scratch.finishDecoding(appendTitles(d.scratch.decoding[:0], d.Body())))
		}
	})
	return d.titles
}

func appendTitles(titles []byte, body string) []byte {
	for _, line := range topLines(body) {
		if line[0] != '#' {
			continue
		}
		if title, level := cutHeading(line); level > 0 {
			titles = append(titles, strings.Trim(title, " ")...)
			titles = append(titles, '\n')
		}
	}
	return titles
}

// cutHeading returns what follows the marks of a heading and a space. The level is 0 for any other line.
func cutHeading(line string) (title string, level int) {
	const deepest = 6
	rest := strings.TrimLeft(line, "#")
	level = len(line) - len(rest)
	title, hasSpace := strings.CutPrefix(rest, " ")
	if level > deepest || !hasSpace {
		return "", 0
	}
	return title, level
}

func (t Titles) each() iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSuffix(string(t), "\n"), "\n")
}

// SureAnchors returns some of Document.Anchors: those that take no parser.
func (t Titles) SureAnchors() []string {
	var anchors []string
	for title := range t.each() {
		if hasPlainSlug(title) {
			anchors = append(anchors, Slug(title))
		}
	}
	return anchors
}

// SurelyHave reports whether an anchor is among SureAnchors.
func (t Titles) SurelyHave(anchor string) bool {
	for title := range t.each() {
		if isSlugOf(anchor, title) && hasPlainSlug(title) {
			return true
		}
	}
	return false
}

// isSlugOf stops at the first difference.
func isSlugOf(anchor, title string) bool {
	for _, r := range title {
		kept := inSlug(r)
		if kept < 0 {
			continue
		}
		next, size := utf8.DecodeRuneInString(anchor)
		if next != kept {
			return false
		}
		anchor = anchor[size:]
	}
	return anchor == ""
}

// hasPlainSlug reports whether a heading's slug is that of its text as written. Marks that a slug drops do not matter.
func hasPlainSlug(title string) bool {
	isInCode := false
	for at := range len(title) {
		switch title[at] {
		case '#', '[', '<', ';', '\\', '\t', 0:
			return false
		case '_':
			if at == 0 || at+1 == len(title) || !util.IsAlphaNumeric(title[at-1]) || !util.IsAlphaNumeric(title[at+1]) {
				return false
			}
		case '`':
			isInCode = !isInCode
			if rest := title[at+1:]; strings.HasPrefix(rest, "`") || isInCode && strings.HasPrefix(rest, " ") {
				return false // code loses the spaces at its ends
			}
		case '$':
			if strings.Contains(title, "`") {
				return false
			}
		}
	}
	return title != "" && strings.TrimSpace(title) == title
}

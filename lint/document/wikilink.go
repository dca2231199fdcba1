package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Wikilinks returns the targets of the [[wikilinks]] and ![[embeds]] in prose and in the frontmatter, as in
// "name#heading". The text to show, after a "|", is left out.
func (d *Document) Wikilinks() []Piece { return d.WikilinksWhere(func(string) bool { return true }) }

// WikilinksWhere returns those Wikilinks whose targets pass a test.
func (d *Document) WikilinksWhere(isWanted func(target string) bool) []Piece {
	found := slices.DeleteFunc(d.scanWikilinks(), func(p Piece) bool { return !isWanted(p.Text) })
	parsed := d.markdownAt(startsOf(found))
	isOutsideProse := func(p Piece) bool { return p.Span.Start >= d.BodyStart && !parsed.InProse(p.Span.Start) }
	return slices.DeleteFunc(found, isOutsideProse)
}

func (d *Document) scanWikilinks() []Piece {
	var found []Piece
	// A web clipper writes the author of an untyped page as a wikilink, which is not meant to lead anywhere.
	if strings.Contains(d.FrontSpan.Of(d.Text), "[[") && !d.Front.Get("type").Blank() {
		found = d.frontWikilinks()
	}
	found = append(found, d.scanBrackets("[[", "]]")...)
	for i := range found {
		found[i].Text = wikilinkTarget(found[i].Text)
	}
	return slices.DeleteFunc(found, func(p Piece) bool { return p.Text == "" })
}

// frontWikilinks returns the fields and list items that are one wikilink and nothing else, as Obsidian reads them.
func (d *Document) frontWikilinks() []Piece {
	var found []Piece
	for i := 0; d.Front != nil && i < len(d.Front.Items); i++ {
		for _, value := range d.Front.Items[i].Each() {
			inner, isOpened := strings.CutPrefix(value.Text, "[[")
			inner, isClosed := strings.CutSuffix(inner, "]]")
			if isOpened && isClosed && !strings.ContainsAny(inner, "[]\n") {
				found = append(found, Piece{inner, value.Span})
			}
		}
	}
	return found
}

// wikilinkTarget is "" for what is plainly something else: a citation, a nested list, or a test of a shell.
func wikilinkTarget(inner string) string {
	isNumbers := strings.Trim(inner, "0123456789,. ") == ""
	if isNumbers || strings.HasPrefix(inner, " ") && strings.ContainsAny(inner, `$"=`) {
		return ""
	}
	target, _, _ := strings.Cut(inner, "|")
	return strings.TrimSpace(strings.TrimSuffix(target, `\`)) // a table needs the "|" escaped
}

var blockID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|\s)\^([\w-]+)[ \t]*\r?$`) })

// BlockIDs returns Obsidian's marks for single paragraphs, as in "^note", which a wikilink can name.
func (d *Document) BlockIDs() []string {
	var ids []string
	for _, match := range blockID().FindAllStringSubmatch(d.Body(), -1) {
		ids = append(ids, "^"+match[1])
	}
	return ids
}

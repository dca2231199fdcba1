package forge

import (
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Page is a SKILL.md or a file of its references folder, with Skill Forge's markup.
type Page struct {
	Path string
	*document.Document
	Markers   []Marker
	Citations []Citation
	// Blocks returns what PairMarkers does.
	Blocks func() ([]Block, []Fault)
}

// NewPage scans a document. Outside a package that Skill Forge is known to update, a marker in code is an example.
func NewPage(path string, doc *document.Document, isGenerated bool) *Page {
	p := &Page{Path: path, Document: doc, Markers: FindMarkers(doc.Text), Citations: FindCitations(doc.Text)}
	p.Markers = slices.DeleteFunc(p.Markers, func(m Marker) bool {
		return (!isGenerated || m.Name == "") && doc.Markdown().InCode(m.Span.Start)
	})
	p.Citations = slices.DeleteFunc(p.Citations, func(c Citation) bool {
		return c.Fault != nil && doc.Markdown().InCodeBlock(c.Span.Start)
	})
	p.Blocks = sync.OnceValues(func() ([]Block, []Fault) { return PairMarkers(p.Markers) })
	return p
}

// Unreadable returns what keeps the page's markup from being found, or nil. Faulty frontmatter does not.
func (p *Page) Unreadable() *document.Problem {
	isUnread := p.Text == "" && p.Problem.Kind != document.Absent
	isUTF16 := strings.Contains(p.Text, "\x00") && document.EncodingProblem(p.Text) != nil
	if isUnread || isUTF16 {
		return p.Problem
	}
	return nil
}

// HasMarkup reports whether a page shows by itself that it comes from Skill Forge.
func (p *Page) HasMarkup() bool {
	return len(p.Markers) > 0 || slices.ContainsFunc(p.Citations, func(c Citation) bool { return c.First > 0 })
}

// BodyLines counts the lines after the frontmatter, without blank ones at the end.
func BodyLines(doc *document.Document) int {
	body := strings.TrimRight(doc.Body(), " \t\r\n")
	if body == "" {
		return 0
	}
	return strings.Count(body, "\n") + 1
}

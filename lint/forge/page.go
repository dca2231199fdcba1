package forge

import (
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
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
		return (!isGenerated || m.Name == "") && p.inCode(m.Span.Start)
	})
	p.Citations = slices.DeleteFunc(p.Citations, func(c Citation) bool {
		return c.Fault != nil && covers(doc.Markdown().CodeBlocks, c.Span.Start, func(s source.Span) source.Span { return s })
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

func (p *Page) inCode(offset int) bool {
	return covers(p.Markdown().CodeBlocks, offset, func(s source.Span) source.Span { return s }) ||
		covers(p.Markdown().CodeSpans, offset, func(code document.Piece) source.Span { return code.Span })
}

// covers reports whether one of some items, sorted by place, holds an offset.
func covers[T any](items []T, offset int, span func(T) source.Span) bool {
	at, _ := slices.BinarySearchFunc(items, offset+1, func(item T, end int) int { return span(item).End - end })
	return at < len(items) && span(items[at]).Contains(offset)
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

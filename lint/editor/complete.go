package editor

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Kind is what a suggestion stands for.
type Kind uint8

// The values of Kind.
const (
	Key Kind = iota
	Choice
	ID
	File
	Folder
	Anchor
)

// Suggestion is one thing that may be typed.
type Suggestion struct {
	Kind Kind
	// Label is what is shown, and Text what is written.
	Label, Text, Detail string
}

// Completion is the suggestions for a place, the likeliest first.
type Completion struct {
	// Span is the text that a suggestion replaces.
	Span        source.Span
	Suggestions []Suggestion
	// HasMore is true if some were left out, so that typing more may bring others.
	HasMore bool
}

// Complete suggests what may be typed at an offset. The document need not be well formed there.
func (p *Page) Complete(offset int) Completion {
	offset = min(max(offset, source.LineAt(p.Text, 0).Start), len(p.Text))
	line := source.LineAt(p.Text, offset)
	at := cursor{offset: offset, line: line, before: p.Text[line.Start:offset], after: p.Text[offset:line.End]}
	if p.isInFrontmatter(line) {
		return p.completeFrontmatter(at)
	}
	return p.completeLink(at)
}

// cursor is an offset, with the parts of its line on either side.
type cursor struct {
	offset        int
	line          source.Span
	before, after string
}

// replacing starts a completion of the word at the cursor. The word starts with typed, and ends before any of enders.
func (c cursor) replacing(typed, enders string) Completion {
	rest := strings.IndexAny(c.after+" ", enders+" ")
	return Completion{Span: source.Span{Start: c.offset - len(typed), End: c.offset + rest}}
}

// offer adds a suggestion if it holds what has been typed. An editor cannot show thousands.
func (c *Completion) offer(typed string, s Suggestion) {
	const most = 200
	switch {
	case !strings.Contains(strings.ToLower(s.Text), strings.ToLower(typed)):
	case len(c.Suggestions) == most:
		c.HasMore = true
	default:
		c.Suggestions = append(c.Suggestions, s)
	}
}

// isInFrontmatter also holds for frontmatter that is not closed yet.
func (p *Page) isInFrontmatter(line source.Span) bool {
	if p.FrontSpan.End > 0 {
		return p.FrontSpan.Contains(line.Start)
	}
	first := source.LineAt(p.Text, 0)
	return strings.TrimSpace(first.Of(p.Text)) == "---" && line != first
}

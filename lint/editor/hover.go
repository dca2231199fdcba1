package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Hover describes the record that is named at an offset, or the field there. The text is plain, and "" for anything
// else.
func (p *Page) Hover(offset int) (text string, span source.Span) {
	if m, found := p.mentionAt(offset); found {
		return p.describeRecord(m.path), m.span
	}
	for i := 0; p.Front != nil && i < len(p.Front.Items); i++ {
		value := &p.Front.Items[i]
		definition := p.definitionOf(p.record.Type)
		switch {
		case touches(value.KeySpan, offset):
			if f, isKnown := p.fieldNamed(value.Key, p.record.Type); isKnown {
				return value.Key + "\n\n" + f.describe(), value.KeySpan
			}
		case !touches(value.Span, offset):
		case value.Key == "id":
			return p.describeRecord(p.record.Path), value.Span
		case value.Key == "type" && definition != nil:
			return definition.Title + "\n\n" + definition.Description, value.Span
		}
	}
	return "", source.Span{}
}

// gistFields are those that say in a line or two what a record is about.
var gistFields = []string{"title", "description", "task", "goal", "next_action", "summary", "finding", "result"}

func (p *Page) describeRecord(path string) string {
	b := cmp.Or(p.project.bundleOf(path), p.bundle)
	r := b.At(path)
	if r == nil {
		return ""
	}
	front := p.project.read(path).Front
	heading := strings.TrimSpace(lint.Shorten(r.Type) + " " + lint.Shorten(r.ID))
	if states := statesOf(b, r, front.Get("status").String()); len(states) > 0 {
		heading += " (" + strings.Join(states, ", ") + ")"
	}
	paragraphs := []string{heading}
	for _, name := range gistFields {
		isID := r.Definition != nil && r.Definition.ReferenceIn(name) != nil
		if text := front.Get(name).String(); text != "" && !isID {
			paragraphs = append(paragraphs, name+": "+lint.Shorten(text))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func statesOf(b *bundle.Bundle, r *bundle.Record, status string) []string {
	states := []string{lint.Shorten(status)}
	switch {
	case r.Origin == bundle.Pruned:
		states = append(states, "pruned")
	case r.Origin != bundle.Tracked:
		states = append(states, "installed by `wisk init`")
	case b.Sealed(r):
		states = append(states, "sealed once it is published")
	}
	return slices.DeleteFunc(states, func(state string) bool { return state == "" })
}

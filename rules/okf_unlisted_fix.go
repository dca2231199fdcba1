package rules

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// listItem is an entry of an index, in its parts: indent, number, marker, opening, [label](destination), closing,
// separator, description.
type listItem struct {
	indent, number, marker, opening, label, destination, closing, separator string
	// end is that of the item's last line. added counts the entries that were put there.
	end, added int
	// target is the concept that the item leads to, if that is in the index's own folder.
	target *bundle.Record
}

var listItemLine = sync.OnceValue(func() *regexp.Regexp {
	const lead = `^([ \t]*)(?:(\d{1,9})([.)] +)|([-*+] +))`
	const link = `([*_]*)\[((?:\\.|[^\\])*?)\]\(<?([^\s>)]*)[^)]*\)([*_]*)`
	return regexp.MustCompile(lead + link + `( ?(?:--?|[–—:·：]) ?)?`)
})

// readListItem returns nil unless a line is a list item that starts with a link.
func readListItem(doc *document.Document, line source.Span) *listItem {
	parts := listItemLine().FindStringSubmatch(line.Of(doc.Text))
	if parts == nil {
		return nil
	}
	item := &listItem{
		indent: parts[1], number: parts[2], marker: parts[3] + parts[4],
		label: parts[6], destination: parts[7], separator: parts[9],
	}
	if parts[5] == parts[8] {
		item.opening, item.closing = parts[5], parts[8]
	}
	item.end = itemEnd(doc.Text, line.End, len(item.indent))
	return item
}

var startsBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^([-*+#>|<`~_]|\\d+[.)])") })

// itemEnd passes over the further lines of a list item: those that are indented more, and wrapped text.
func itemEnd(text string, end, indent int) int {
	for {
		at := len(text) - len(strings.TrimLeft(text[end:], " \t\r\n"))
		if at == len(text) {
			return end
		}
		line := source.LineAt(text, at)
		isWrapped := strings.Count(text[end:at], "\n") == 1 && !startsBlock().MatchString(text[at:line.End])
		if at-line.Start <= indent && !isWrapped {
			return end
		}
		end = line.End
	}
}

// add returns the edit that lists a concept.
func (l *listing) add(concept *bundle.Record, front *document.Value) []source.Edit {
	newline := source.LineEnd(l.doc.Text)
	if model := cmp.Or(l.lastOfType[concept.Type], l.lastConcept, l.last); model != nil {
		model.added++
		at := source.Span{Start: model.end, End: model.end}
		return []source.Edit{{Span: at, Text: newline + model.entryFor(concept, front), Stacks: true}}
	}
	// One entry starts a list at the end, and the next round of fixes adds the others to that.
	end := len(strings.TrimRight(l.doc.Text, " \t\r\n"))
	if end == 0 || l.swallowsItsEnd() {
		return nil
	}
	entry := (&listItem{marker: "* "}).entryFor(concept, front)
	return []source.Edit{{Span: source.Span{Start: end, End: end}, Text: newline + newline + entry}}
}

func (item *listItem) entryFor(concept *bundle.Record, front *document.Value) string {
	name := source.Base(concept.Path)
	label := escapeMarkdown(cmp.Or(oneLine(front.Get("title").String()), strings.TrimSuffix(name, ".md")))
	destination := asDestination(name, "")
	if item.target != nil {
		destination = item.destination[:strings.LastIndexByte(item.destination, '/')+1] + destination
		if item.label == source.Base(item.target.Path) {
			label = escapeMarkdown(name)
		}
	}
	entry := item.indent
	if number, err := strconv.Atoi(item.number); err == nil {
		entry += strconv.Itoa(number + item.added)
	}
	entry += item.marker + item.opening + "[" + label + "](" + destination + ")" + item.closing
	if description := oneLine(front.Get("description").String()); description != "" {
		entry += cmp.Or(item.separator, " - ") + escapeMarkdown(description)
	}
	return entry
}

// swallowsItsEnd reports whether a link that is added to the text would be none, as after a fence that is left open.
func swallowsItsEnd(doc *document.Document) bool {
	longer := document.Parse(doc.Text + "\n\n* [a](a)\n")
	return len(longer.Markdown().Links) <= len(doc.Markdown().Links)
}

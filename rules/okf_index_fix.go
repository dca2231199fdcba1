package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// actedOn are the starts of keys that would stop working in a code block: those of concepts, and of site generators.
var actedOn = []string{
	"okf_version", "resource", "status", "sources", "verified", "stale_after", "superseded_by",
	"alias", "cascade", "draft", "hide", "layout", "menu", "nav", "order", "parent", "permalink", "publish", "redirect",
	"sidebar", "slug", "template", "url", "weight",
}

func isActedOn(field document.Value) bool {
	startsKey := func(start string) bool { return strings.HasPrefix(field.Key, start) }
	return field.Key == "id" || slices.ContainsFunc(actedOn, startsKey)
}

// frontmatterIntoBody keeps every byte of an index's frontmatter, as a code block below its heading.
// Frontmatter that says nothing but that heading is dropped.
func frontmatterIntoBody(doc *document.Document) []source.Edit {
	front := doc.FrontSpan.Of(doc.Text)
	if slices.ContainsFunc(doc.Front.Items, isActedOn) || strings.Contains(front, "wisk-lint:") {
		return nil
	}
	newline := source.LineEnd(doc.Text)
	title := doc.Front.Get("title").String()
	heading, rest := cutHeading(doc)
	isTop := func(h document.Heading) bool { return h.Level == 1 }
	if heading == "" && oneLine(title) != "" && !slices.ContainsFunc(doc.Markdown().Headings, isTop) {
		heading = "# " + escapeMarkdown(oneLine(title))
	}

	paragraphs := make([]string, 0, 10) // in pieces, each ending in a blank line
	if heading != "" {
		paragraphs = append(paragraphs, heading, newline, newline)
	}
	repeatsHeading := len(doc.Front.Items) == 1 && heading == "# "+oneLine(title) && !strings.Contains(front, "#")
	if strings.TrimSpace(front) != "" && !repeatsHeading {
		fence := strings.Repeat("`", max(3, strings.Count(front, "`")+1))
		paragraphs = append(paragraphs, fence, "yaml", newline, front, fence, newline, newline)
	}
	text := strings.Join(paragraphs, "")
	if rest == len(doc.Text) {
		text = strings.TrimSuffix(text, newline)
	}
	return []source.Edit{{Span: source.Span{Start: source.LineAt(doc.Text, 0).Start, End: rest}, Text: text}}
}

// cutHeading returns the `# Heading` that a body starts with, if any, and the offset of the first line after that.
func cutHeading(doc *document.Document) (heading string, rest int) {
	nextLine := func(at int) int { return len(doc.Text) - len(strings.TrimLeft(doc.Text[at:], "\r\n")) }
	rest = nextLine(doc.BodyStart)
	if !strings.HasPrefix(doc.Text[rest:], "# ") {
		return "", rest
	}
	line := source.LineAt(doc.Text, rest)
	return line.Of(doc.Text), nextLine(line.End)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// escapeMarkdown keeps a field's text from becoming a link, HTML, code or mathematics in a body.
var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "$", `\$`).Replace

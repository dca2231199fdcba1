package schema

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// requiredFields are the names under a spec document's "Required ..." heading: in a list, as Wisk
// writes them, or in the first column of a table, as okf-parser reads them.
type requiredFields struct{ listed, tabled []string }

var requiredHeadings = []string{"required fields", "required frontmatter", "required frontmatter fields"}

var listedField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?:[-*+]|[0-9]+[.)]) +[*_]*`([^`:]+)[`:]")
})

func readRequiredFields(doc *document.Document) (fields requiredFields) {
	if !strings.Contains(strings.ToLower(doc.Body()), "required f") {
		return fields
	}
	headings, code := doc.Markdown().Headings, doc.Markdown().CodeBlocks
	level := 0 // of the "Required" heading that is in force
	for i, heading := range headings {
		isOwn := slices.Contains(requiredHeadings, strings.ToLower(heading.Text))
		if isOwn {
			level = heading.Level
		} else if heading.Level <= level {
			level = 0
		}
		if level == 0 {
			continue
		}
		at, end := heading.Span.End, len(doc.Text)
		if i+1 < len(headings) {
			end = headings[i+1].Span.Start
		}
		var prose []string
		for line := range strings.Lines(doc.Text[at:end]) {
			for len(code) > 0 && code[0].End <= at {
				code = code[1:]
			}
			if at += len(line); len(code) == 0 || code[0].Start >= at {
				prose = append(prose, line)
			}
		}
		fields.tabled = append(fields.tabled, firstColumn(prose)...)
		for _, line := range prose {
			// A list under a subheading describes one field, and its items are values.
			if match := listedField().FindStringSubmatch(line); isOwn && match != nil {
				fields.listed = append(fields.listed, match[1])
			}
		}
	}
	return fields
}

func firstColumn(lines []string) (names []string) {
	isRule := func(at int) bool {
		if at >= len(lines) {
			return false
		}
		line := lines[at]
		return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t\r\n") == ""
	}
	inTable := false
	for i, line := range lines {
		row, hasBar := strings.CutPrefix(strings.TrimSpace(line), "|")
		inTable = isRule(i) || inTable && strings.Contains(line, "|")
		cell, _, _ := strings.Cut(row, "|")
		name := strings.Trim(cell, " \t`*")
		isRow := (inTable || hasBar) && !isRule(i)
		isHeader := isRule(i+1) || !inTable && strings.EqualFold(name, "field")
		if isRow && !isHeader && name != "" {
			names = append(names, name)
		}
	}
	return names
}

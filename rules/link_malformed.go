package rules

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "link/malformed", Severity: lint.Warning,
	Summary: "Text that is meant as a link does not render as one: its label has no definition, its destination " +
		"is empty or has a space, its brackets are wrong, or it stands in a block of HTML.",
	Reason: "GitHub shows it as text, and no tool follows or checks it. Indexes such as `a[i][j]` are left alone.",
	Fix:    "Encodes the spaces of a path, or of a URL that ends in a file's name, and puts the brackets right.",
	OnFile: func(p *lint.FilePass) {
		if p.Problem != nil && p.Problem.Kind != document.Absent && p.FrontSpan.End == 0 {
			return // nothing says where the body starts
		}
		links := p.MisspelledLinks()
		if len(links) == 0 || p.BodyIsLeaked() {
			return
		}
		for _, link := range links {
			finding := describeSlip(link, link.Span.Of(p.Text))
			finding.Place, finding.Value = p.At("link", link.Span), link.Text+" "+link.Target
			p.Report(finding)
		}
	},
})

func describeSlip(link document.MisspelledLink, written string) lint.Finding {
	meant := "[" + link.Text + "](" + strings.ReplaceAll(link.Target, " ", "%20") + ")"
	edit := source.Edit{Span: link.Span, Text: meant}
	finding := lint.Finding{Help: "write " + quote(meant), Fix: lint.Edits([]source.Edit{edit})}
	var why string
	switch link.Slip {
	case document.Undefined:
		label := link.Target
		if label == "" {
			label = link.Text
		}
		why = "the label " + quote(label) + " has no definition"
		finding = lint.Finding{Help: "add the line " + quote("["+label+"]: DESTINATION") + " after a blank line"}
	case document.Empty:
		why = "its destination is empty"
		finding = lint.Finding{Help: "give it a path or a URL, or make it plain text"}
	case document.InHTML:
		why = "Markdown is not read in a block of HTML"
		finding = lint.Finding{Help: "write it as `<a href>`, or start a line with it, unindented, after a blank line"}
	case document.Spaced:
		why = "its destination has a space"
	case document.Trailed:
		why = "its destination has a space"
		const help = "leave only the address in the parentheses, with `%20` for any space of its own; " +
			"a title may follow it between two plain `\"`"
		finding = lint.Finding{Help: help}
	case document.Apart:
		why = "a space stands between `]` and `(`"
	case document.Reversed:
		why = "its brackets are the wrong way round"
	case document.Unclosed:
		why = "its destination is not between `(` and `)`"
		if !strings.HasSuffix(written, "）") {
			finding.Fix = nil // nothing says where it was to end
		}
	}
	finding.Message = quote(written) + " leads nowhere: " + why
	finding.Cause = "links that lead nowhere: " + why
	return finding
}

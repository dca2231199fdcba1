package rules

import (
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "okf/log", Severity: lint.Error,
	Summary: "A `log.md` has no title, a level-2 heading that is not a date, dates out of order, " +
		"or frontmatter where that is refused.",
	Reason: "`log.md` is a list of entries under `## YYYY-MM-DD` headings, newest first. " +
		"Wisk and OKF 0.3 refuse frontmatter in it. " +
		"A missing title is a warning outside a Wisk bundle.",
	OnFile: func(p *lint.FilePass) {
		if !isReadable(p, "log.md") {
			return
		}
		if p.Front != nil && (p.Wisk || p.Lenient()) {
			p.Report(lint.Finding{
				Place:   p.At("frontmatter", source.LineAt(p.Text, 0)),
				Message: "log.md may not have frontmatter",
				Help:    "delete the frontmatter, or rename the file if it is a concept",
			})
			return
		}
		requireTitle(p)
		checkLogDates(p)
	},
})

func checkLogDates(p *lint.FilePass) {
	previous := ""
	for _, heading := range p.Headings() {
		if heading.Level != 2 {
			continue
		}
		finding := lint.Finding{Place: p.At("date", heading.Span), Value: heading.Text}
		written := heading.Span.Of(p.Text)
		date := leadingDate(written)
		if date == "" || date != written {
			finding.Message = "the heading " + quote(written) + " is not a real date"
			finding.Help = "write it as `## YYYY-MM-DD`, or use a level-3 heading"
			finding.Cause = "headings of logs that are not real dates"
			if date != "" {
				finding.Message = "the heading " + quote(written) + " has more than its date"
				finding.Help = "keep `## " + date + "`, and put the rest on a line below it"
				finding.Cause = "headings of logs that have more than their date"
			}
			p.Report(finding)
			continue
		}
		if previous != "" && heading.Text > previous {
			finding.Message = heading.Text + " stands below the earlier date " + previous
			finding.Help = "put the newest entries first"
			p.Report(finding)
		}
		previous = heading.Text
	}
}

// leadingDate returns the real date that a text starts with, or "".
func leadingDate(text string) string {
	length := min(len(text), len(time.DateOnly))
	_, err := time.Parse(time.DateOnly, text[:length])
	if err != nil || strings.IndexAny(text[length:], "0123456789") == 0 {
		return ""
	}
	return text[:length]
}

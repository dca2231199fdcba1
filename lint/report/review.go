package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
)

// ReviewFormats are those of `wisk-lint review`, the default first.
var ReviewFormats = []Format{
	{Name: "text", Review: true, write: writeReviewText},
	Markdown,
	{Name: "json", Review: true, Errors: true, write: writeReviewJSON},
}

func writeReviewText(to *bufio.Writer, result *lint.Result, options *Options) {
	sections := slices.Concat(
		approvalSections(result, options.LocalPath),
		errorSections(result, options.LocalPath),
		reviewSections(result.Review),
	)
	for _, s := range sections {
		heading := "== " + s.heading.text()
		if s.isCard {
			heading = "-- " + s.heading.text()
		}
		fmt.Fprintln(to, heading)
		for _, entry := range s.items {
			fmt.Fprintln(to, "  "+entry.text())
			for _, detail := range entry.details {
				fmt.Fprintln(to, "    "+detail.text())
			}
			for _, changed := range entry.diff {
				fmt.Fprintln(to, "    | "+Printable(changed))
			}
		}
		fmt.Fprintln(to)
	}
	fmt.Fprintln(to, Summary(result))
}

// errorSections lists the errors that no approval excuses. Markdown has a table of all findings in its place.
func errorSections(result *lint.Result, shown func(path string) string) []section {
	var items []item
	for _, d := range result.Diagnostics {
		if isOtherError(d) {
			items = append(items, item{line: findingLine(&d, shown)})
		}
	}
	if items == nil {
		return nil
	}
	return []section{{heading: line{words("Errors")}, items: atMost(mostParts, items, "error")}}
}

func isOtherError(d lint.Diagnostic) bool { return d.Severity == lint.Error && !d.NeedsApproval }

func (l line) text() string {
	var joined strings.Builder
	for _, p := range l {
		joined.WriteString(p.text)
	}
	return LineStart(joined.String())
}

// jsonReview is the output of `wisk-lint review --format json`.
type jsonReview struct {
	Version int  `json:"version"`
	Passed  bool `json:"passed"`
	// Findings are those that do not await approval.
	AwaitingApproval []jsonFinding `json:"awaiting_approval"`
	Findings         []jsonFinding `json:"findings"`
	*lint.Review
}

func writeReviewJSON(to *bufio.Writer, result *lint.Result, options *Options) {
	if result.Err != nil {
		writeJSON(to, result, options)
		return
	}
	others := slices.DeleteFunc(slices.Clone(result.Diagnostics), lint.Diagnostic.AwaitsApproval)
	_ = WriteJSON(to, jsonReview{ // a bufio.Writer keeps its error for Flush
		Version:          1,
		Passed:           result.ExitCode == lint.ExitPassed,
		AwaitingApproval: jsonFindings(result.AwaitingApproval(), options),
		Findings:         jsonFindings(others, options),
		Review:           result.Review,
	})
}

package report

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
)

// foldedDiagnostics writes the diagnostics in their order, and of each flood only the first few.
func (w textWriter) foldedDiagnostics(result *lint.Result) {
	isShown := lint.ShownAmong(result.Diagnostics, result.Floods)
	foldedAfter := map[int]int{}
	for _, flood := range result.Floods {
		foldedAfter[flood.LastExample()] = len(flood.Folded())
	}
	for i := range result.Diagnostics {
		if isShown[i] {
			w.diagnostic(&result.Diagnostics[i])
		}
		if count := foldedAfter[i]; count > 0 {
			w.line(w.paint(gutter, fmt.Sprintf("... and %d more like that one.", count)))
			w.line()
		}
	}
}

// floods names the largest causes with their cures. With the summary, they fit on one screen.
func (w textWriter) floods(result *lint.Result) {
	const mostNamed = 4
	if len(result.Floods) == 0 {
		return
	}
	w.line(w.paint(bold, "Many findings share a cause. `--format concise` lists every one."))
	for _, flood := range result.Floods[:min(len(result.Floods), mostNamed)] {
		count := fmt.Sprintf("%6d", len(flood.Members))
		w.line(w.paint(severityStyles[flood.Severity], count), " ", Printable(flood.Cause))
		w.line("       ", w.paint(bold, "help: "), Printable(flood.Cure))
	}
	if more := len(result.Floods) - mostNamed; more > 0 {
		w.line("       and ", lint.Count(more, "smaller or milder cause"))
	}
	w.line()
}

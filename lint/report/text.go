package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wisk-lint/wisk-lint/lint"
)

// style is the parameters of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	gutter style = "1;34"
	green  style = "1;32"
)

var severityStyles = [...]style{lint.Note: "1;36", lint.Warning: "1;33", lint.Error: "1;31"}

type textWriter struct {
	*bufio.Writer
	*Options
}

func (w textWriter) paint(s style, text string) string {
	if !w.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (w textWriter) line(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
	w.WriteByte('\n')
}

func (w textWriter) place(at *lint.Location) string {
	return LineStart(w.LocalPath(at.Path)) + ":" + strconv.Itoa(at.Start.Line) + ":" + strconv.Itoa(at.Start.Column)
}

func writeText(to *bufio.Writer, result *lint.Result, options *Options) {
	w := textWriter{to, options}
	w.foldedDiagnostics(result)
	w.suppressed(result)
	w.notices(result)
	const many = 10
	if len(result.Diagnostics) >= many {
		w.tally(result)
	}
	w.floods(result)
	if len(result.Bundles) > 0 {
		w.line(Printable(bundlesLine(result.Bundles, w.LocalPath)))
	}
	w.line(w.summary(result), nextStep(result, len(result.Diagnostics) >= many))
}

func (w textWriter) summary(result *lint.Result) string {
	if result.ExitCode != lint.ExitPassed {
		return w.paint(severityStyles[lint.Error], Summary(result))
	}
	return w.paint(green, Summary(result))
}

func (w textWriter) notices(result *lint.Result) {
	for _, notice := range result.Notices {
		w.line(w.paint(bold, "note: "), Printable(notice))
	}
}

func (w textWriter) suppressed(result *lint.Result) {
	hiders := map[string]string{"comment": "a comment", "baseline": "the baseline"}
	for i := range result.Hidden {
		d := &result.Hidden[i]
		place := w.place(&d.Location)
		w.line(place, ": suppressed[", d.Rule.ID, "]: ", Printable(d.Message), " (by ", hiders[d.By], ")")
	}
}

func (w textWriter) headline(d *lint.Diagnostic) string {
	kind := d.Severity.String() + "[" + d.Rule.ID + "]"
	place := w.paint(bold, w.place(&d.Location)+": ")
	return place + w.paint(severityStyles[d.Severity], kind) + w.paint(bold, ": "+Printable(d.Message))
}

func (w textWriter) diagnostic(d *lint.Diagnostic) {
	const mostRelated = 4
	related := d.Related[:min(len(d.Related), mostRelated)]
	last := d.Start.Line
	for i := range related {
		last = max(last, related[i].Start.Line)
	}
	margin := strings.Repeat(" ", len(strconv.Itoa(last))+1)
	w.line(w.headline(d))
	w.snippet(margin, &d.Location, severityStyles[d.Severity], "^", "")
	for i := range related {
		w.line(margin, w.paint(gutter, "--> "), w.place(&related[i].Location))
		w.snippet(margin, &related[i].Location, gutter, "-", " "+Printable(related[i].Message))
	}
	if more := len(d.Related) - len(related); more > 0 {
		w.line(margin, w.paint(gutter, " = "), "and ", lint.Count(more, "more place"), ", which --format json lists")
	}
	fixable := ""
	if d.Fix != nil {
		fixable = w.paint(green, " (--fix does this)")
	}
	w.line(margin, w.paint(gutter, " = "), w.paint(bold, "help: "), Printable(d.Help), fixable)
	w.line()
}

func (w textWriter) snippet(margin string, at *lint.Location, s style, marker, label string) {
	shown := func(text string) string { return Printable(strings.ReplaceAll(text, "\t", "    ")) }
	before, upToEnd := shown(at.Before), shown(at.Before+at.Marked)
	number := strconv.Itoa(at.Start.Line)
	whole := strings.TrimRight(" "+shown(at.Before+at.Marked+at.After), " ")
	w.line(w.paint(gutter, margin[len(number):]+number+" |"), whole)
	indent := width(before)
	underline := strings.Repeat(marker, max(width(upToEnd)-indent, 1))
	w.line(margin, w.paint(gutter, " | "), strings.Repeat(" ", indent), w.paint(s, underline+label))
}

// width returns how many cells of a terminal a text takes.
func width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x300 }) {
		return len([]rune(text))
	}
	return uniseg.StringWidth(text)
}

func (w textWriter) tally(result *lint.Result) {
	type row struct {
		rule     *lint.Rule
		severity lint.Severity
	}
	counts, fixable := map[row]int{}, map[row]int{}
	for i := range result.Diagnostics {
		d := &result.Diagnostics[i]
		r := row{d.Rule, d.Severity}
		counts[r]++
		if d.Fix != nil {
			fixable[r]++
		}
	}
	rows := slices.SortedFunc(maps.Keys(counts), func(a, b row) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), counts[b]-counts[a], strings.Compare(a.rule.ID, b.rule.ID))
	})
	for _, r := range rows {
		fixes := ""
		if fixable[r] > 0 {
			fixes = fmt.Sprintf(" (%d fixable)", fixable[r])
		}
		severity := w.paint(severityStyles[r.severity], fmt.Sprintf("%-7s", r.severity))
		w.line(fmt.Sprintf("%6d  ", counts[r]), severity, "  ", r.rule.ID, fixes)
	}
	w.line()
}

func nextStep(result *lint.Result, many bool) string {
	fixable := 0
	for i := range result.Diagnostics {
		if result.Diagnostics[i].Fix != nil {
			fixable++
		}
	}
	switch {
	case !many && fixable > 0:
		return fmt.Sprintf(" --fix corrects %d.", fixable)
	case !many:
		return ""
	case fixable > 0:
		return fmt.Sprintf("\nNext: run again with --fix, which corrects %d of them.", fixable)
	case result.IsChange || slices.ContainsFunc(result.Bundles, func(b lint.CheckedBundle) bool { return b.IsWisk }):
		// The reader may be an agent, which a baseline would only send to a maintainer.
		return "\nNext: fix them; `wisk-lint explain RULE` shows how. --fix corrects none of these."
	default:
		return "\nNext: fix them (`wisk-lint explain RULE`), or accept them with `wisk-lint baseline` " +
			"so that only new ones fail. --fix corrects none of these."
	}
}

package report

import (
	"bufio"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
)

// summaryLimit is the size above which GitHub drops a step's whole summary.
const summaryLimit = 1 << 20

// plain returns the Markdown that shows a text as it is, in the middle of a line.
func plain(text string) string {
	// GitHub finds mentions, issue numbers and emoji after it has read the escapes, so only a character between helps.
	const wordJoiner = "&#8288;"
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var escaped strings.Builder
	text = Printable(text)
	for at, r := range text {
		previous, _ := utf8.DecodeLastRuneInString(text[:at])
		next, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):])
		switch {
		case r == '<' || r == '>' || r == '&':
			escaped.WriteString(html.EscapeString(string(r)))
		case r == '@', r == '#' && unicode.IsDigit(next), r == ':' && (unicode.IsLetter(next) || next == '+' || next == '-'):
			escaped.WriteString(string(r) + wordJoiner)
		case strings.ContainsRune("\\`*[]|~$", r), r == '_' && (!isWord(previous) || !isWord(next)),
			r == ':' && next == '/', r == '.' && strings.EqualFold(text[max(at-3, 0):at], "www"):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func writeMarkdown(to *bufio.Writer, result *lint.Result, options *Options) {
	if result.Err != nil {
		fmt.Fprintf(to, "## wisk-lint could not check\n\nError: %s\n", plain(result.Err.Error()))
		return
	}
	verdict := "passed"
	if result.ExitCode != lint.ExitPassed {
		verdict = "failed"
	}
	opening := fmt.Sprintf("## wisk-lint %s\n\n%s\n", verdict, Summary(result))
	for _, notice := range result.Notices {
		opening += "\n> Note: " + plain(notice) + "\n"
	}
	opening += approvalAdvice(result)
	if len(result.Diagnostics) > 0 {
		opening += "\n| Severity | Rule | Place | Finding | What to do |\n|---|---|---|---|---|\n"
	}
	events := markdownEvents(result.Events, options)
	const closingLine = 200
	room := summaryLimit - options.Taken - len(opening) - len(events) - closingLine
	to.WriteString(opening)
	for i, d := range bySeverity(result.Diagnostics) {
		row := markdownRow(&d, options)
		if room -= len(row); room < 0 {
			fmt.Fprintf(to, "\nNot listed, as a job summary ends at 1 MiB: %s. The other formats have them.\n", lint.Count(len(result.Diagnostics)-i, "more finding"))
			break
		}
		to.WriteString(row)
	}
	to.WriteString(events)
}

// approvalAdvice is for the maintainer, who reads the job summary. The formats that an agent reads leave it out.
func approvalAdvice(result *lint.Result) string {
	awaiting := result.AwaitingApproval()
	if len(awaiting) == 0 {
		return ""
	}
	advice := "\n**Waiting for a maintainer's approval: " + lint.Count(len(awaiting), "finding") + ".** " +
		"If you agree with them, add the label `wisk-lint:approved` to the pull request. If it is there already, " +
		"remove it and add it again: a later push voids it. Outside GitHub, run the check with `--approved`."
	isOtherError := func(d lint.Diagnostic) bool { return d.Severity == lint.Error && !d.NeedsApproval }
	if slices.ContainsFunc(result.Diagnostics, isOtherError) {
		advice += " Approval does not excuse the other errors, so wait until those are put right."
	}
	return advice + "\n"
}

func (o *Options) linked(text, path, fragment string) string {
	if o.Link != nil {
		if address := o.Link(path); address != "" {
			return "[" + plain(text) + "](" + address + fragment + ")"
		}
	}
	return plain(text)
}

func markdownRow(d *lint.Diagnostic, options *Options) string {
	place := func(at *lint.Location) string {
		return options.linked(fmt.Sprintf("%s:%d", options.Path(at.Path), at.Start.Line), at.Path, fmt.Sprintf("?plain=1#L%d", at.Start.Line))
	}
	const mostRelated = 3
	finding := plain(d.Message)
	for _, related := range d.Related[:min(len(d.Related), mostRelated)] {
		finding += "; see " + place(&related.Location) + " (" + plain(related.Message) + ")"
	}
	if more := len(d.Related) - mostRelated; more > 0 {
		finding += " and " + lint.Count(more, "more place")
	}
	help := plain(d.Help)
	if d.Fix != nil {
		help += " (`--fix` does this)"
	}
	return fmt.Sprintf("| %s | `%s` | %s | %s | %s |\n", d.Severity, d.Rule.ID, place(&d.Location), finding, help)
}

func markdownEvents(events []lint.Event, options *Options) string {
	if len(events) == 0 {
		return ""
	}
	// An import closes thousands of runs, and the findings matter more than their names.
	const mostNamed = 25
	text := "\n### What this change did\n\n"
	for _, kind := range lint.EventKinds {
		ofKind := slices.DeleteFunc(slices.Clone(events), func(e lint.Event) bool { return e.Kind != kind })
		var names []string
		for _, event := range ofKind[:min(len(ofKind), mostNamed)] {
			names = append(names, options.linked(lint.Shorten(event.ID), event.Path, ""))
		}
		if len(ofKind) > mostNamed {
			names = append(names, fmt.Sprintf("and %d more", len(ofKind)-mostNamed))
		}
		if len(ofKind) > 0 {
			text += fmt.Sprintf("- **%s (%d):** %s\n", kind, len(ofKind), strings.Join(names, ", "))
		}
	}
	return text
}

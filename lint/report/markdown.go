package report

import (
	"bufio"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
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
		case r == '@', r == '#' && unicode.IsDigit(next), r == ':' && startsEmojiName(next):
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
	opening += options.markdownSections(approvalSections(result, options.Path)) + approvalAdvice(result)
	closing := options.markdownSections(reviewSections(result.Review))
	const lastLine = 200
	room := summaryLimit - options.Taken - len(opening) - len(closing) - lastLine
	others := bySeverity(result.Diagnostics)
	// A label approves them all, so the table has to show those that the list above cuts off.
	if len(result.AwaitingApproval()) <= mostAwaiting {
		others = slices.DeleteFunc(others, lint.Diagnostic.AwaitsApproval)
	}
	to.WriteString(opening)
	writeMarkdownTable(to, others, options, room)
	to.WriteString(closing)
}

// writeMarkdownTable writes as many findings as fit into some bytes.
func writeMarkdownTable(to *bufio.Writer, diagnostics []lint.Diagnostic, options *Options, room int) {
	if len(diagnostics) == 0 {
		return
	}
	const header = "\n| Severity | Rule | Place | Finding | What to do |\n|---|---|---|---|---|\n"
	to.WriteString(header)
	room -= len(header)
	for i, d := range diagnostics {
		row := markdownRow(&d, options)
		room -= len(row)
		if room < 0 {
			left := lint.Count(len(diagnostics)-i, "more finding")
			fmt.Fprintf(to, "\nNot listed, as a job summary ends at 1 MiB: %s. The other formats have them.\n", left)
			return
		}
		to.WriteString(row)
	}
}

// approvalAdvice is for the maintainer, who reads the job summary. The formats that an agent reads leave it out.
func approvalAdvice(result *lint.Result) string {
	awaiting := result.AwaitingApproval()
	if len(awaiting) == 0 {
		return ""
	}
	advice := "\n**To approve " + lint.Count(len(awaiting), "finding") + ",** " +
		"add the label `wisk-lint:approved` to the pull request. If it is there already, " +
		"remove it and add it again: a later push voids it. Outside GitHub, run the check with `--approved`."
	if slices.ContainsFunc(result.Diagnostics, isOtherError) {
		advice += " Approval does not excuse the other errors, so wait until those are put right."
	}
	return advice + "\n"
}

func markdownRow(d *lint.Diagnostic, options *Options) string {
	place := func(at *lint.Location) string { return options.markdownPhrase(placeOf(at, options.Path)) }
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

func (o *Options) markdownSections(sections []section) string {
	var text strings.Builder
	for _, s := range sections {
		list := o.markdownList(s.items)
		switch {
		case s.isFolded:
			fmt.Fprintf(&text, "\n<details><summary>%s</summary>\n%s\n</details>\n", o.markdownLine(s.heading), list)
		case s.isCard:
			fmt.Fprintf(&text, "\n#### %s\n%s", o.markdownHeading(s.heading), list)
		default:
			fmt.Fprintf(&text, "\n### %s\n%s", o.markdownHeading(s.heading), list)
		}
	}
	return text.String()
}

// markdownHeading keeps a last "#", which would otherwise close the heading.
func (o *Options) markdownHeading(heading line) string {
	text, isCut := strings.CutSuffix(o.markdownLine(heading), "#")
	if isCut {
		return text + "&#35;"
	}
	return text
}

func (o *Options) markdownList(items []item) string {
	if len(items) == 0 {
		return ""
	}
	text := "\n"
	for _, entry := range items {
		text += "- " + o.markdownLine(entry.line) + "\n"
		for _, detail := range entry.details {
			text += "  - " + asText(o.markdownLine(detail)) + "\n"
		}
		text += markdownDiff(entry.diff)
	}
	return text
}

// blockMark matches the start of a line that Markdown would take for a list, a heading or a rule.
var blockMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([-+#.)])`) })

// asText escapes what is markup only at the start of a line.
func asText(markdown string) string {
	return blockMark().ReplaceAllString(strings.TrimLeft(markdown, " "), `$1\$2`)
}

// markdownDiff returns a block of code within a list. No line of it can close the fence, since none starts with one.
func markdownDiff(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	text := "  ```diff\n"
	for _, changed := range lines {
		text += "  " + Printable(changed) + "\n"
	}
	return text + "  ```\n"
}

func (o *Options) markdownLine(l line) string {
	text := ""
	for _, p := range l {
		text += o.markdownPhrase(p)
	}
	return text
}

func (o *Options) markdownPhrase(p phrase) string {
	text := plain(p.text)
	if address := o.addressOf(p); address != "" {
		text = "[" + text + "](" + address + ")"
	}
	if p.isStrong {
		text = "**" + text + "**"
	}
	return text
}

// addressOf returns where a phrase links to, or "".
func (o *Options) addressOf(p phrase) string {
	address := p.address
	if p.path != "" && o.Link != nil {
		address = o.Link(p.path)
	} else if p.path != "" && p.isEvidence {
		address = source.EscapePath(p.path)
	}
	if address != "" && p.number > 0 {
		address += fmt.Sprintf("?plain=1#L%d", p.number)
	}
	return address
}

func startsEmojiName(r rune) bool { return unicode.IsLetter(r) || r == '+' || r == '-' }

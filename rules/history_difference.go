package rules

import (
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// finding reports a changed field or body, with its old and new value.
func (r *revision) finding(key, whose, help string) lint.Finding {
	finding := lint.Finding{Place: lint.AtKey(r.New, key), Help: help, Transition: r.transition()}
	was, now := r.before.Front.Get(key).Canonical(), r.after.Front.Get(key).Canonical()
	name := lint.Shorten(key)
	finding.Value = lint.Digest(was, now)
	if key == body {
		name = bodyName
		first, telling := differencesOf(r.before, r.after)
		// The Value is frozen: users' baselines depend on it.
		finding.Value = lint.Digest(r.after.Prose()) + lint.Digest(first.was, first.now)
		was, now, finding.Span = telling.was, telling.now, &telling.span
	}
	was, now = aroundDifference(was, now)
	switch {
	case was == "" && now == "":
		finding.Message = fmt.Sprintf("%s of %s changed in blank lines or indentation that matter", name, whose)
	case was == "":
		finding.Message = fmt.Sprintf("%s of %s changed from nothing to %s", name, whose, now)
	case now == "":
		finding.Message = fmt.Sprintf("%s of %s changed from %s to nothing", name, whose, was)
	default:
		finding.Message = fmt.Sprintf("%s of %s changed from %s to %s", name, whose, was, now)
	}
	if was != "" {
		finding.OldValue = " from " + was
	}
	return finding
}

// lineDifference is a line of each body, quoted, with the place of the new one. A line past the end is "".
type lineDifference struct {
	was, now string
	span     source.Span
}

// differencesOf returns the first lines that differ, and the first that differ in more than a formatter's work.
func differencesOf(before, after *document.Document) (first, telling lineDifference) {
	old, _ := filledLines(before)
	current, starts := filledLines(after)
	firstWhere := func(differ func(a, b string) bool) lineDifference {
		at := 0
		for at < min(len(old), len(current))-1 && !differ(old[at], current[at]) {
			at++
		}
		return lineDifference{quoteLine(old[at]), quoteLine(current[at]), source.LineAt(after.Text, starts[at])}
	}
	first = firstWhere(func(a, b string) bool { return a != b })
	telling = firstWhere(func(a, b string) bool { return a != b && wordingOfLine(a) != wordingOfLine(b) })
	if telling.was == "" && telling.now == "" {
		return first, first // they may be lines of code
	}
	return first, telling
}

// filledLines returns a body's lines that are not blank, trimmed, and where they start. A "" stands for the end.
func filledLines(doc *document.Document) (texts []string, starts []int) {
	at := doc.BodyStart
	for line := range strings.Lines(doc.Body()) {
		if text := strings.TrimSpace(line); text != "" {
			texts, starts = append(texts, text), append(starts, at)
		}
		at += len(line)
	}
	return append(texts, ""), append(starts, max(len(strings.TrimRight(doc.Text, " \r\n"))-1, 0))
}

func wordingOfLine(line string) string { return document.Parse("---\n---\n" + line).Wording() }

func quoteLine(line string) string {
	if line == "" {
		return ""
	}
	return document.Quote(line)
}

// aroundDifference cuts two long values down to where they differ.
func aroundDifference(was, now string) (string, string) {
	const longest, context = 80, 24
	a, b := []rune(was), []rune(now)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	cut := func(runes []rune) string {
		start := 0
		if max(len(a), len(b)) > longest && shared > context {
			start = shared - context
		}
		text := string(runes[start:min(len(runes), start+longest)])
		if start+longest < len(runes) {
			text += "…"
		}
		if start > 0 {
			text = "…" + text
		}
		return text
	}
	return cut(a), cut(b)
}

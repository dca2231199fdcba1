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
		was, now, _ = firstDifferentLines(r.before, r.after, func(a, b string) bool { return a == b })
		finding.Value = lint.Digest(r.after.Prose()) + lint.Digest(was, now) // frozen, as users' baselines have it
		var span source.Span
		was, now, span = firstTellingLines(r.before, r.after)
		finding.Span = &span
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

// firstTellingLines passes over the lines that a formatter may have changed, which would hide the real edit.
func firstTellingLines(before, after *document.Document) (was, now string, span source.Span) {
	wordingOf := func(line string) string { return document.Parse("---\n---\n" + line).Wording() }
	was, now, span = firstDifferentLines(before, after, func(a, b string) bool {
		return a == b || wordingOf(a) == wordingOf(b)
	})
	if was == "" && now == "" { // they may be lines of code
		return firstDifferentLines(before, after, func(a, b string) bool { return a == b })
	}
	return was, now, span
}

// firstDifferentLines returns the two lines quoted, each "" past the end of its body, and the place of the new one.
func firstDifferentLines(
	before, after *document.Document, isSame func(a, b string) bool,
) (was, now string, span source.Span) {
	lines := func(doc *document.Document) (texts []string, starts []int) {
		at := doc.BodyStart
		for line := range strings.Lines(doc.Body()) {
			if text := strings.TrimSpace(line); text != "" {
				texts, starts = append(texts, text), append(starts, at)
			}
			at += len(line)
		}
		return append(texts, ""), append(starts, max(len(strings.TrimRight(doc.Text, " \r\n"))-1, 0))
	}
	old, _ := lines(before)
	current, starts := lines(after)
	at := 0
	for at < min(len(old), len(current))-1 && isSame(old[at], current[at]) {
		at++
	}
	return quoteLine(old[at]), quoteLine(current[at]), source.LineAt(after.Text, starts[at])
}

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

package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
)

var footnoteLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN_.:/-]*$`) })

// isFootnoteLabel tells a citation from a character class of a regular expression, such as [^a-z].
func isFootnoteLabel(label string) bool {
	startsLabel := func(characters string) bool { return strings.HasPrefix(label, characters) }
	return footnoteLabel().MatchString(label) && !slices.ContainsFunc([]string{"a-z", "A-Z", "0-9"}, startsLabel)
}

func (c fieldChecker) footnotes() {
	var sources map[string]bool // few documents need them
	lacksSource := func(label string) bool {
		if sources == nil {
			sources = c.sourceIDs()
		}
		return isFootnoteLabel(label) && !sources[strings.ToLower(label)]
	}
	for _, mark := range c.UndefinedFootnotes(lacksSource) {
		c.Report(lint.Finding{
			Place: c.At("footnote", mark.Span), Value: mark.Text,
			Message: "the footnote " + quote(mark.Text) + " matches no source and has no definition",
			Help:    "add a `sources` entry with that id, or define the footnote",
		})
	}
}

func (c fieldChecker) sourceIDs() map[string]bool {
	ids := map[string]bool{}
	for _, entry := range c.Front.Get("sources").Each() {
		ids[strings.ToLower(entry.Get("id").String())] = true
	}
	return ids
}

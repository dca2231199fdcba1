package workflow

import (
	"regexp"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Filter is the list under an event's `paths` or `paths-ignore`.
type Filter []pattern

type pattern struct {
	*regexp.Regexp
	negated bool
}

// ParseFilter returns nil for a list that is empty or that GitHub would refuse.
func ParseFilter(list *document.Value) (filter Filter) {
	// GitHub's ?, + and [] mean what they do in a regular expression.
	translate := strings.NewReplacer(`\\\*`, `\*`, `\\\?`, `\?`, `\\\+`, `\+`, `\\\[`, `\[`, `\\\]`, `\]`, `\\!`, `!`,
		`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `?`, `\+`, `+`, `\[`, `[`, `\]`, `]`)
	for _, item := range list.Each() {
		glob, negated := strings.CutPrefix(item.Text, "!")
		compiled, err := regexp.Compile("^" + translate.Replace(regexp.QuoteMeta(glob)) + "$")
		if err != nil {
			return nil
		}
		filter = append(filter, pattern{compiled, negated})
	}
	return filter
}

// Match reports whether the filter selects a path, and whether any of its patterns speaks of that path.
func (f Filter) Match(path string) (selected, named bool) {
	for _, p := range f {
		if p.MatchString(path) {
			selected, named = !p.negated, true
		}
	}
	return selected, named
}

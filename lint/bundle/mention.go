package bundle

import (
	"strconv"
	"strings"
	"unicode"
)

// SplitMention takes apart a mention of a file, as in "PATH", "PATH:12", "PATH:12-30", "PATH#L12" or "PATH::test".
// The line is the first that it names, or 0. It does not tell whether the text is a path at all.
func SplitMention(text string) (path string, line int) {
	path, _, _ = strings.Cut(strings.TrimSpace(text), "::")
	path, place, hasFragment := strings.Cut(path, "#")
	if !hasFragment {
		path, place, _ = strings.Cut(path, ":")
	}
	place = strings.TrimPrefix(place, "L")
	rest := strings.TrimLeftFunc(place, unicode.IsDigit)
	line, _ = strconv.Atoi(strings.TrimSuffix(place, rest)) // 0 if there is no number
	return strings.TrimSuffix(strings.TrimPrefix(path, "./"), "/"), line
}

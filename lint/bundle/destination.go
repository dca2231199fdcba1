package bundle

import (
	"regexp"
	"strings"
	"sync"
)

// IsLocal reports whether a link destination points into the tree: it is not empty and has no scheme or host.
func IsLocal(destination string) bool {
	scheme, _, hasColon := strings.Cut(destination, ":")
	if hasColon && scheme != "" && !strings.ContainsAny(scheme, "/?# ") {
		_, lines := CutLines(destination)
		return lines != ""
	}
	return strings.TrimSpace(destination) != "" && !strings.HasPrefix(destination, "//")
}

// fileAndLine knows only common kinds of file, since a host and its port are written in the same way.
var fileAndLine = sync.OnceValue(func() *regexp.Regexp {
	const extensions = `c|cc|cpp|cs|go|h|java|jsx?|json|kt|md|php|py|rb|rs|sh|sql|swift|toml|tsx?|txt|ya?ml`
	return regexp.MustCompile(`^([^:]+\.(?:` + extensions + `)):(\d+(?:-\d+)?)(?::\d+)?$`)
})

// CutLines splits what is written as a compiler names a place, such as "main.go:12" or "main.go:12-20".
// lines is "" for anything else.
func CutLines(destination string) (path, lines string) {
	_, afterColon, _ := strings.Cut(destination, ":")
	if afterColon == "" || afterColon[0] == '/' {
		return destination, "" // as nearly always, and without the cost of a pattern
	}
	match := fileAndLine().FindStringSubmatch(destination)
	if match == nil {
		return destination, ""
	}
	return match[1], match[2]
}

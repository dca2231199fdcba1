package bundle

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// linePlace matches 12, L12, 12:5, 12-30, L12-L30 and 12,40.
var linePlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^L?(\d+)([:C]\d+)?(-L?\d+([:C]\d+)?)?(,.*)?$`)
})

// SplitMention takes apart a mention of a file, as in "PATH", "PATH:12", "PATH:12-30", "PATH#L12" or "PATH::test".
// The line is the first that it names, or 0. It does not tell whether the text is a path at all.
func SplitMention(text string) (path string, line int) {
	text = strings.ReplaceAll(strings.TrimSpace(text), `\`, "/")
	path, _, _ = strings.Cut(text, "::")
	path, place, hasFragment := strings.Cut(path, "#")
	if !hasFragment {
		path, place, _ = strings.Cut(path, ":")
	}
	isHeading := hasFragment && !strings.HasPrefix(place, "L")
	if match := linePlace().FindStringSubmatch(place); match != nil && !isHeading {
		line, _ = strconv.Atoi(match[1]) // too large a number gives the largest
	}
	return strings.TrimSuffix(strings.TrimPrefix(path, "./"), "/"), line
}

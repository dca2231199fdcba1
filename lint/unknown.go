package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Unknown words the complaint about a name that is not one of those known.
func Unknown(what, name string, known []string) string {
	complaint := fmt.Sprintf("unknown %s %s", what, Quote(name))
	if meant, found := likelyMeant(name, known); found {
		return fmt.Sprintf("%s; did you mean %q?", complaint, meant)
	}
	return complaint + "; use " + Choices(known)
}

// likelyMeant returns the known name that a name is a part of, or else the one with the nearest spelling.
func likelyMeant(name string, known []string) (string, bool) {
	if family := name + "/*"; slices.Contains(known, family) {
		return family, true
	}
	for _, candidate := range known {
		if name != "" && (strings.HasPrefix(candidate, name) || strings.HasSuffix(candidate, "/"+name)) {
			return candidate, true
		}
	}
	const fewEnoughToList, anyDistance = 8, 1 << 10
	if len(known) > fewEnoughToList {
		return suggest.Nearest(name, known, anyDistance)
	}
	return suggest.Nearest(name, known, max(len(name)/2, 2))
}

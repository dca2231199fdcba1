// Package suggest finds the name that was probably meant.
package suggest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Fold reduces a name to its letters and digits, in lower case.
func Fold(name string) string {
	const firstIdeograph, lastIdeograph = 0x4E00, 0x9FFF
	folded := make([]byte, 0, 128)
	for _, r := range name {
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			folded = append(folded, byte(r))
		case firstIdeograph <= r && r <= lastIdeograph: // which spares two searches of Unicode's tables
			folded = utf8.AppendRune(folded, r)
		case r >= 'A' && unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsDigit(r):
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return string(folded)
}

// NearMiss returns the known name that differs from name only in case, in separators or by one slip
// of the hand. It is strict enough to accuse a name with, and to fix it from.
func NearMiss(name string, known []string) (string, bool) {
	folded, found := Fold(name), ""
	for _, candidate := range known {
		other := Fold(candidate)
		if other == folded {
			return candidate, true
		}
		if found == "" && oneSlip(folded, other) {
			found = candidate
		}
	}
	return found, found != ""
}

func oneSlip(typed, known string) bool {
	a, b := differingParts(typed, known)
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	switch {
	case len(known) < 4:
		return false
	case len(a) == 1 && len(b) == 1:
		// Among short words a changed letter makes another word: "mode" and "code", "state" and "stage".
		return len(known) > 5
	default:
		return swapped || len(a)+len(b) == 1 && (len(known) > 4 || strings.HasSuffix(typed, "s"))
	}
}

func differingParts(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// longestDifference bounds the quadratic edit distance on long names.
const longestDifference = 128

// Nearest returns the candidate with the least edit distance from name, if that is at most limit.
func Nearest(name string, candidates []string, limit int) (string, bool) {
	best := ""
	for _, candidate := range candidates {
		a, b := differingParts(strings.ToLower(name), strings.ToLower(candidate))
		if max(len(a), len(b)) > longestDifference || max(len(a)-len(b), len(b)-len(a)) > limit {
			continue
		}
		if distance := levenshtein.ComputeDistance(a, b); distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best, best != ""
}

// Index finds the nearest of very many names in logarithmic time. A name with one damaged place keeps
// its start or its end, so it sorts beside the right one forwards or backwards.
type Index struct{ forwards, backwards []string }

// NewIndex indexes names.
func NewIndex(names []string) *Index {
	index := &Index{slices.Clone(names), slices.Clone(names)}
	slices.Sort(index.forwards)
	slices.SortFunc(index.backwards, compareBackwards)
	return index
}

// Nearest returns a name within limit edits, if one sorts nearby.
func (x *Index) Nearest(name string, limit int) (string, bool) {
	const reach = 4
	around := func(names []string, compare func(a, b string) int) []string {
		at, _ := slices.BinarySearchFunc(names, name, compare)
		return names[max(at-reach, 0):min(at+reach, len(names))]
	}
	neighbours := slices.Concat(around(x.forwards, strings.Compare), around(x.backwards, compareBackwards))
	return Nearest(name, neighbours, limit)
}

func compareBackwards(a, b string) int {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if a[i] != b[j] {
			return int(a[i]) - int(b[j])
		}
	}
	return len(a) - len(b)
}

package suggest

import "strings"

// SpelledOut returns the candidate that has all of a name's words in their order, whole or as the start of its own,
// and the fewest others. There is none if two are equally good. Candidates have to be in lower case.
func SpelledOut(name string, candidates []string) (string, bool) {
	const mostOthers = 3
	words := wordsOf(strings.ToLower(name))
	best, fewest := "", mostOthers+1
	for _, candidate := range candidates {
		if len(words) == 0 || !strings.Contains(candidate, words[0]) {
			continue
		}
		own := wordsOf(candidate)
		others := len(own) - len(words)
		switch {
		case others > fewest || !holdsInOrder(own, words):
		case others == fewest:
			best = ""
		default:
			best, fewest = candidate, others
		}
	}
	return best, best != ""
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
}

func holdsInOrder(own, words []string) bool {
	const shortestStart = 4
	for _, word := range own {
		if len(words) > 0 && (word == words[0] || len(words[0]) >= shortestStart && strings.HasPrefix(word, words[0])) {
			words = words[1:]
		}
	}
	return len(words) == 0
}

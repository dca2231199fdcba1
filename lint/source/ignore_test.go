package source

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// A list with an index has to answer as its lines do when each is a list of its own.
func TestTheIndexOfPatternsNeverChangesAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, parts ...string) (text string) {
		for range 2 + random.IntN(most) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	answers := map[bool]int{}
	for range 100 {
		var lines []string
		var separate Patterns
		for range 50 {
			line := join(4, "a", "b", "long-name", ".md", "/", "*", "/**/", "?", "[ab]", "[!a]", `\a`, "{", "[", "]")
			if random.IntN(3) == 0 {
				line = "!" + line
			}
			lines = append(lines, line)
			separate = append(separate, ParsePatterns("kb", line)...)
		}
		indexed := ParsePatterns("kb", strings.Join(lines, "\n"))
		indexed[0].index = newPatternIndex(indexed[0].patterns)
		for range 100 {
			name := Join("kb", join(4, "a", "b", "long-name", ".md", "/", "{", "]"))
			isDir := random.IntN(2) == 0
			covers, ignores := separate.Covers(name, isDir), separate.Ignores(name, isDir)
			if indexed.Covers(name, isDir) != covers || indexed.Ignores(name, isDir) != ignores {
				t.Fatalf("%q differs under %q", name, lines)
			}
			answers[covers]++
		}
	}
	if answers[true] == 0 || answers[false] == 0 {
		t.Errorf("the answers are one-sided: %v", answers)
	}
}

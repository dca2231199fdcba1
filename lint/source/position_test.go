package source_test

import (
	"math/rand/v2"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestLinesAnswerTheSameInAnyOrder(t *testing.T) {
	parts := []string{"a", "é", "\n", "\n", "\r\n", "\r"}
	lineEnd := regexp.MustCompile(`\r\n|\r|\n`)
	random := rand.New(rand.NewPCG(1, 2))
	lines := source.NewLines("")
	for range 3000 {
		text := ""
		for range random.IntN(12) {
			text += parts[random.IntN(len(parts))]
		}
		want := lineEnd.Split(text, -1)
		lines.Reset(text)
		for range 4 {
			number := 1 + random.IntN(len(want))
			line := source.NewLines(text).Line(number)
			end := source.Position{Line: number, Column: 1 + utf8.RuneCountInString(want[number-1])}
			switch random.IntN(4) {
			case 0:
				if got := lines.Line(number).Of(text); got != want[number-1] {
					t.Fatalf("%q: line %d is %q", text, number, got)
				}
			case 1:
				if got := lines.Position(line.End); got != end {
					t.Fatalf("%q: %d is at %v, not at %v", text, line.End, got, end)
				}
			case 2:
				if got := lines.Offset(end); got != line.End {
					t.Fatalf("%q: %v is at %d, not at %d", text, end, got, line.End)
				}
			default:
				if got := lines.Count(); got != len(want) {
					t.Fatalf("%q has %d lines, not %d", text, len(want), got)
				}
			}
		}
	}
}

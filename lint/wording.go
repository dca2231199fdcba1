package lint

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote shows a value from a document in a message: in quotes, on one line, and of bounded length.
func Quote(text string) string {
	short := Shorten(text)
	if strings.ContainsFunc(short, mayNeedEscape) {
		return strconv.Quote(short)
	}
	return `"` + short + `"` // which is several times as fast, and counts in a flood
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

// Shorten cuts the middle out of a long text.
func Shorten(text string) string { return ShortenCode(text) }

// QuoteCode is Quote for a Finding.Value. It is frozen: users' baselines depend on it.
func QuoteCode(text string) string { return strconv.Quote(ShortenCode(text)) }

// ShortenCode is Shorten for a Finding.Value. It is frozen: to shorten messages otherwise, give Shorten its own body.
func ShortenCode(text string) string {
	const longest, kept = 140, 60
	if len(text) <= longest || utf8.RuneCountInString(text) <= longest {
		return text
	}
	runes := []rune(text)
	return string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
}

// Phrase is a part of a message that also tells findings apart.
type Phrase struct {
	// Text is for the reader, and may be reworded.
	Text string
	// Code goes into Finding.Value. It is frozen, even where it reads like prose: users' baselines depend on it.
	Code string
}

// Choices lists names as "a, b or c".
func Choices(names []string) string { return join(names, " or ", "one of %d more") }

// List lists names as "a, b and c".
func List(names []string) string { return join(names, " and ", "%d more") }

func join(names []string, conjunction, rest string) string {
	const most = 12
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf(rest, len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + conjunction + names[len(names)-1]
}

// Count returns "1 file" or "2 files".
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

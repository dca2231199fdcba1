package report

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
)

// An outline is a review as headings and lists, which text and Markdown then write each in its own way.

// section is a heading with a list below it.
type section struct {
	heading line
	// isCard is true for a section within the one before it.
	isCard bool
	// isFolded asks to show only the heading at first, where that can be done.
	isFolded bool
	items    []item
}

// item is one entry of a list.
type item struct {
	line
	details []line
	diff    []string
}

type line []phrase

// phrase is some text, which may come from a document.
type phrase struct {
	text     string
	isStrong bool
	// It links to a path of the snapshot and a line in it, or to an address on the web.
	path    string
	number  int
	address string
	// isEvidence asks for a link even where files have no address on the web: a relative one.
	isEvidence bool
}

func words(text string) phrase  { return phrase{text: text} }
func strong(text string) phrase { return phrase{text: text, isStrong: true} }

// prose is a document's text, on one line and of a length that can be taken in at a glance.
func prose(text string) phrase {
	const longest = 160
	return words(clip(strings.Join(strings.Fields(text), " "), longest))
}

func clip(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func (p phrase) to(path string) phrase {
	p.path = path
	return p
}

// placeOf is a link to a line.
func placeOf(at *lint.Location, shown func(path string) string) phrase {
	return phrase{text: fmt.Sprintf("%s:%d", shown(at.Path), at.Start.Line), path: at.Path, number: at.Start.Line}
}

// webAddress returns a text in the form that is safe as a link's target; "" unless it is one plain address on the web.
func webAddress(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		return ""
	}
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	if !isWeb || address.User != nil || address.Host == "" {
		return ""
	}
	isUnsafe := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}()[]", r) }
	if strings.ContainsFunc(text, isUnsafe) || Printable(text) != text {
		return ""
	}
	return text
}

// atMost cuts a list short, and says so in its last entry.
func atMost(most int, items []item, noun string) []item {
	if len(items) <= most {
		return items
	}
	more := line{words("and " + lint.Count(len(items)-most+1, "more "+noun))}
	return append(items[:most-1:most-1], item{line: more})
}

package document

import (
	"iter"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Outline is a cheap reading of a body that errs on one known side. Where it shows that all is well,
// Markdown is never parsed; where it does not, Markdown has the last word. FuzzOutline holds it to that.
type Outline struct {
	// Links includes every destination in Markdown.Links, and may include text that is no link.
	Links []string
	// LacksLinks is set if the links take a parser, and the body is past a limit.
	LacksLinks bool
	// Wikilinks includes every name in Document.Wikilinks.
	Wikilinks []string
	Titles    Titles
}

// Outline scans the body.
func (d *Document) Outline() Outline {
	body := d.Body()
	outline := Outline{Titles: d.scanTitles()}
	var sure bool
	outline.Links, sure = scanLinks(body)
	if !sure || mayHaveHTMLLink(body) {
		outline.Links, outline.LacksLinks = d.scanOrParseLinks(), d.BodyLimit() != nil
	}
	for _, wikilink := range d.scanWikilinks() {
		outline.Wikilinks = append(outline.Wikilinks, wikilink.Text)
	}
	return outline
}

// scanOrParseLinks parses only the stretches in which the scan is not sure.
func (d *Document) scanOrParseLinks() []string {
	var links []string
	parsed := d.markdownOf(func(stretch source.Span) bool {
		if !mayHaveLink(stretch.Of(d.Text)) {
			return false
		}
		stretch = withoutCode(d.Text, stretch)
		stretch.Start = max(stretch.Start-len("\n"), d.BodyStart) // which shows that a footnote starts its line
		scanned, isSure := scanLinks(stretch.Of(d.Text))
		links = append(links, scanned...)
		return !isSure || mayHaveHTMLLink(stretch.Of(d.Text))
	})
	for _, link := range parsed.Links {
		links = append(links, link.Text)
	}
	return links
}

// occurrences yields the offset after each occurrence of a mark.
func occurrences(text, mark string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; {
			found := strings.Index(text[at:], mark)
			at += found + len(mark)
			if found < 0 || !yield(at) {
				return
			}
		}
	}
}

// byteSet is for a search that is made very often: strings.IndexAny would build its set each time.
type byteSet [256]bool

func newByteSet(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (s *byteSet) index(text string) int {
	for at := range len(text) {
		if s[text[at]] {
			return at
		}
	}
	return -1
}

// trim drops the members that a text starts with.
func (s *byteSet) trim(text string) string {
	for at := range len(text) {
		if !s[text[at]] {
			return text[at:]
		}
	}
	return ""
}

var (
	endsDestination = newByteSet(") \t\r\n](<\\|\x00\v\f")
	endsBrackets    = newByteSet("[]\n")
)

// scanLinks collects what follows each "](" and "]:". It is not sure where that takes a parser.
func scanLinks(body string) (links []string, sure bool) {
	const longest = 2048
	for at := range occurrences(body, "]") {
		if at == len(body) || body[at] != '(' && body[at] != ':' {
			continue
		}
		rest := withoutIndent(body[at+1 : min(len(body), at+longest)])
		length := endsDestination.index(rest)
		if length < 0 && at+longest >= len(body) {
			length, rest = len(rest), rest+"\n"
		}
		if length < 0 || strings.IndexByte(") \t\r\n", rest[length]) < 0 || length == 0 && rest[0] != ')' {
			return nil, false
		}
		if body[at] == ':' && isFootnoteDefinition(body[:at-1]) || length == 0 {
			continue
		}
		link := rest[:length]
		if strings.Contains(link, "&") {
			link = unescape([]byte(link))
		}
		links = append(links, link)
	}
	return links, true
}

func isFootnoteDefinition(beforeBracket string) bool {
	line := beforeBracket[max(len(beforeBracket)-128, 0):]
	start := strings.LastIndex(line, "\n[^")
	return start >= 0 && start+3 < len(line) && !strings.ContainsAny(line[start+3:], "[]\\`\x00"+yamlSpace)
}

// scanBrackets finds the one-line text between two marks, unless it is escaped or the text of a link.
func (d *Document) scanBrackets(opener, closer string) []Piece {
	const longest = 256
	var found []Piece
	body := d.Body()
	for at := range occurrences(body, opener) {
		rest, start := body[at:min(len(body), at+longest)], at-len(opener)
		length := endsBrackets.index(rest)
		if length <= 0 || strings.HasSuffix(body[:start], `\`) {
			continue
		}
		if after, closed := strings.CutPrefix(rest[length:], closer); closed && !strings.HasPrefix(after, "(") {
			span := source.Span{Start: d.BodyStart + start, End: d.BodyStart + at + length + len(closer)}
			found = append(found, Piece{rest[:length], span})
		}
	}
	return found
}

// UndefinedFootnotes returns the labels of those [^footnotes] in prose that pass a test, and have no definition.
func (d *Document) UndefinedFootnotes(isWanted func(label string) bool) []Piece {
	marks := slices.DeleteFunc(d.scanBrackets("[^", "]"), func(mark Piece) bool { return !isWanted(mark.Text) })
	if len(marks) == 0 {
		return nil
	}
	parsed := d.markdownAt(startsOf(marks))
	isDefined := map[string]bool{}
	for _, label := range parsed.Footnotes {
		isDefined[strings.ToLower(label)] = true
	}
	return slices.DeleteFunc(marks, func(mark Piece) bool {
		return isDefined[strings.ToLower(mark.Text)] || !parsed.InProse(mark.Span.Start)
	})
}

// startsOf returns where some pieces start, sorted.
func startsOf(pieces []Piece) []int {
	var starts []int
	for _, piece := range pieces {
		starts = append(starts, piece.Span.Start)
	}
	slices.Sort(starts)
	return starts
}

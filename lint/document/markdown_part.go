package document

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Most questions are about a few blocks of a body, and parsing it whole costs ten times as much as all else.
// So the body is cut into stretches that mean the same without the others, and only some are parsed.
// FuzzOutline holds the answers to those of the whole.

// topLines yields the unindented lines outside fenced code and HTML, each with its offset.
// A line that opens either is one. It stops where it cannot follow them.
func topLines(body string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		fences := fenceScan{hasCR: strings.IndexByte(body, '\r') >= 0}
		var html htmlScan
		for at := 0; at < len(body); {
			line, next := cutLine(body, at)
			content := withoutIndent(line)
			isOutside := fences.open == "" && !html.isOpen
			if fences.open == "" && !html.follow(content) {
				return
			}
			if content != "" && !fences.follow(line, content) {
				return
			}
			if html.isOpen && fences.open != "" {
				return // which of the two it is takes a parser
			}
			if isOutside && content != "" && len(content) == len(line) && !yield(at, line) {
				return
			}
			at = next + fences.skippable(body[next:])
		}
	}
}

func withoutIndent(line string) string {
	for line != "" && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	return line
}

// fenceScan follows fenced code through the lines of a body.
type fenceScan struct {
	// open is the fence of the code that the scan is in, and indent is its indentation.
	open   string
	indent int
	// hasCR is about the whole body, and spares a search of each line.
	hasCR bool
}

// follow takes the next line that is not blank. It reports whether the scan is still sure.
func (s *fenceScan) follow(line, content string) bool {
	indent := len(line) - len(content)
	marks := fenceOf(content)
	isFence := marks != ""
	switch {
	case isFence && strings.Contains(line[:indent], "\t"), s.hasCR && strings.IndexByte(line, '\r') >= 0:
		return false
	case s.open != "":
		closes := strings.HasPrefix(marks, s.open) && strings.TrimSpace(content[len(marks):]) == ""
		if closes {
			s.open = ""
			return indent == s.indent && strings.TrimRight(content, " ") == marks
		}
		return indent >= s.indent
	case isFence:
		s.open, s.indent = marks, indent
		return indent < 4 && !strings.Contains(content[len(marks):], "`")
	default:
		return fenceOf(content[len(leadOf(content)):]) == "" // one in a list or a quote may end with that
	}
}

// skippable returns the length of the lines at the start of a text that are sure to be code. That is all up to the next
// fence, if no indentation can end the code before it.
func (s *fenceScan) skippable(text string) int {
	if s.open == "" || s.indent > 0 || s.hasCR {
		return 0
	}
	code, _, _ := strings.Cut(text, s.open)
	return strings.LastIndexByte(code, '\n') + 1
}

// fenceOf returns the three or more backticks or tildes that a text starts with, or "".
func fenceOf(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

// htmlScan follows what may be a block of HTML through the lines of a body.
type htmlScan struct{ isOpen, isInComment bool }

// follow takes the next line, without its indentation. It reports whether the scan is still sure.
func (s *htmlScan) follow(content string) bool {
	switch {
	case content == "":
		s.isOpen = s.isInComment
	case strings.HasPrefix(content, "<!--"):
		s.isOpen, s.isInComment = true, true
	case content[0] == '<':
		s.isOpen = true
		// These go on past a blank line, as a comment does.
		if strings.HasPrefix(content, "<!") || strings.HasPrefix(content, "<?") || isRawTextTag(tagName(content[1:])) {
			return false
		}
	}
	s.isInComment = s.isInComment && !strings.Contains(content, "-->")
	return true
}

// stretches cuts a body before each top line that ends all that is open, or before which nothing is.
func stretches(body string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		start := 0
		for at, line := range topLines(body) {
			if at == start || !startsBlock(line) && !endsBlock(lineBefore(body, at)) {
				continue
			}
			if !yield(source.Span{Start: start, End: at}) {
				return
			}
			start = at
		}
		yield(source.Span{Start: start, End: len(body)})
	}
}

// startsBlock reports whether a top line is a list item, a heading or a fence.
func startsBlock(line string) bool {
	isItem := len(line) > 2 && (line[:2] == "- " || line[:2] == "* ") && line[2] > ' '
	return isItem || isHeadingOrFence(line)
}

// endsBlock reports whether the line above a top line is blank, a heading or a fence.
func endsBlock(line string) bool { return withoutIndent(line) == "" || isHeadingOrFence(line) }

func isHeadingOrFence(line string) bool {
	if line[0] == '#' {
		_, level := cutHeading(line)
		return level > 0
	}
	return fenceOf(line) != ""
}

// lineBefore returns the line above the one that starts at an offset.
func lineBefore(body string, at int) string {
	above := strings.TrimSuffix(body[:at-len("\n")], "\r")
	return above[strings.LastIndexByte(above, '\n')+1:]
}

// extract is some stretches of a body, with a blank line where some are left out.
type extract struct {
	text []byte
	// starts holds where each stretch starts in the text, and origins where it does in the file.
	starts, origins []int
	// choices is room for markdownOf.
	choices []choice
}

// choice is a stretch, as a span of the file, and whether it was asked for.
type choice struct {
	source.Span
	isWanted bool
}

// extracts can be used again, since a Markdown holds only copies of their text.
var extracts = sync.Pool{New: func() any { return new(extract) }}

func borrowExtract() *extract {
	e := extracts.Get().(*extract)
	*e = extract{e.text[:0], e.starts[:0], e.origins[:0], e.choices[:0]}
	return e
}

func (e *extract) add(stretch string, origin int) {
	isFirst := len(e.starts) == 0
	if isFirst || e.inFile(len(e.text)) != origin {
		if !isFirst {
			e.text = append(e.text, '\n')
		}
		e.starts, e.origins = append(e.starts, len(e.text)), append(e.origins, origin)
	}
	e.text = append(e.text, stretch...)
}

// inFile returns the offset in the file for one in the text.
func (e *extract) inFile(offset int) int {
	stretch := max(sort.SearchInts(e.starts, offset+1)-1, 0)
	return e.origins[stretch] + offset - e.starts[stretch]
}

// markdownOf parses the stretches that are wanted. What it says of the others means nothing.
// isWanted gets a span of the file.
func (d *Document) markdownOf(isWanted func(source.Span) bool) *Markdown {
	if d.mayBePastLimit() {
		return d.Markdown()
	}
	part := borrowExtract()
	defer extracts.Put(part)

	// A definition makes links of brackets anywhere. So brackets need the definitions, and a definition its uses.
	var needsDefinitions, needsUses bool
	for span := range stretches(withoutBlankEnd(d.Body())) {
		stretch := choice{Span: source.Span{Start: d.BodyStart + span.Start, End: d.BodyStart + span.End}}
		stretch.isWanted = isWanted(stretch.Span)
		hasBracket := strings.Contains(stretch.Of(d.Text), "]")
		if stretch.isWanted && hasBracket {
			needsDefinitions = true
			needsUses = needsUses || strings.Contains(stretch.Of(d.Text), "]:")
		}
		if stretch.isWanted || hasBracket {
			part.choices = append(part.choices, stretch)
		}
	}
	for _, stretch := range part.choices {
		text := stretch.Of(d.Text)
		isNeeded := needsUses || needsDefinitions && strings.Contains(text, "]:") // if unwanted, it has a bracket
		if stretch.isWanted || isNeeded {
			part.add(text, stretch.Start)
		}
	}
	if len(part.text) == 0 {
		return &Markdown{}
	}
	return d.parse(markdownParser(), part)
}

// markdownAt is Markdown for questions about some offsets of the file, which have to be sorted.
func (d *Document) markdownAt(offsets []int) *Markdown {
	return d.markdownOf(func(stretch source.Span) bool {
		at, _ := slices.BinarySearch(offsets, stretch.Start)
		if at == len(offsets) {
			return false
		}
		// An element such as <pre> may still be open at a later offset.
		return offsets[at] < stretch.End || mayHaveTag(stretch.Of(d.Text), isCodeTag)
	})
}

// LinksWhere returns those of Markdown().Links whose destinations pass a test.
func (d *Document) LinksWhere(isWanted func(destination string) bool) []Piece {
	var links []Piece
	parsed := d.markdownOf(func(stretch source.Span) bool {
		if !mayHaveLink(stretch.Of(d.Text)) {
			return false
		}
		stretch = withoutCode(d.Text, stretch)
		text := stretch.Of(d.Text)
		scanned, isSure := scanLinks(text)
		if isSure && !slices.ContainsFunc(scanned, isWanted) {
			return mayHaveHTMLLink(text)
		}
		plain, arePlain := plainLinks(d.Text, stretch)
		links = append(links, plain...)
		return !arePlain
	})
	links = append(links, parsed.Links...)
	links = slices.DeleteFunc(links, func(link Piece) bool { return !isWanted(link.Text) })
	slices.SortStableFunc(links, func(a, b Piece) int { return a.Span.Start - b.Span.Start })
	return slices.Compact(links) // a plain stretch is parsed too if a definition needs it
}

func mayHaveLink(text string) bool { return strings.Contains(text, "]") || strings.Contains(text, "<") }

// Headings is Markdown().Headings.
func (d *Document) Headings() []Heading { return d.markdownOfHeadings().Headings }

func (d *Document) markdownOfHeadings() *Markdown {
	d.headingsOnce.Do(func() {
		if mayHaveTag(d.Body(), isHeadingTag) {
			d.headings = d.Markdown() // its text may go on through any number of stretches
			return
		}
		var plain []Heading
		d.headings = d.markdownOf(func(stretch source.Span) bool {
			stretch = withoutCode(d.Text, stretch)
			heading, isPlain := plainHeading(d.Text, stretch)
			if isPlain {
				plain = append(plain, heading)
			}
			text := stretch.Of(d.Text)
			return !isPlain && (mayHaveHeading(text) || mayHaveHTMLAnchor(text))
		})
		d.headings.addHeadings(plain)
	})
	return d.headings
}

// addHeadings merges in those of stretches that were not parsed.
func (m *Markdown) addHeadings(headings []Heading) {
	if len(headings) == 0 {
		return // which leaves a Markdown of the whole alone
	}
	for _, heading := range headings {
		m.headingTexts = append(m.headingTexts, heading.Piece)
	}
	m.Headings = append(headings, m.Headings...)
	m.sortHeadings()
	// A plain stretch is parsed too if a definition needs it.
	m.Headings = slices.Compact(m.Headings)
	m.headingTexts = slices.Compact(m.headingTexts)
}

// mayHaveHeading looks for the marks of a heading, and for a line that may underline one.
func mayHaveHeading(text string) bool {
	for at := range occurrences(text, "#") {
		if at == len(text) || text[at] <= ' ' {
			return true
		}
	}
	for line := range strings.Lines(text) {
		if mayUnderline(line) {
			return true
		}
	}
	return hasLoneCR(text)
}

func mayUnderline(line string) bool {
	end := len(line) - 1
	for end > 0 && line[end] <= ' ' {
		end--
	}
	return line[end] == '-' || line[end] == '='
}

func hasLoneCR(text string) bool {
	return strings.IndexByte(strings.ReplaceAll(text, "\r\n", ""), '\r') >= 0
}

package document

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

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

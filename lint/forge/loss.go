package forge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Revision is a package before and after a change. Each side is its SKILL.md, then its references.
type Revision struct{ Old, New []*Page }

// gist reduces a line to its letters and digits, so that it stays the same when only its layout changes.
func gist(line string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, line)
}

var htmlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })

// gists returns the lines of a text that say something outside comments.
func gists(text string) (lines []string) {
	for line := range strings.Lines(htmlComment().ReplaceAllString(text, "")) {
		if words := gist(line); words != "" {
			lines = append(lines, words)
		}
	}
	return lines
}

func lossAt(page *Page, span source.Span, key, value, message, help string) lint.Finding {
	return Fault{Span: span, Key: key, Value: value, Message: message, Help: help}.Finding(page.Path)
}

// counterparts maps each old page to the new one that has its place in the package, or to nil.
func (r Revision) counterparts() map[*Page]*Page {
	byName := map[string]*Page{}
	for _, page := range r.New {
		byName[source.Relative(page.Path, source.Parent(r.New[0].Path))] = page
	}
	pairs := map[*Page]*Page{}
	for _, page := range r.Old {
		pairs[page] = byName[source.Relative(page.Path, source.Parent(r.Old[0].Path))]
	}
	return pairs
}

// manualBlock is a Block with its page and the gists of its text.
type manualBlock struct {
	Block
	page  *Page
	lines []string
}

func manualBlocks(pages []*Page) (all []manualBlock, faults int) {
	for _, page := range pages {
		blocks, broken := page.Blocks()
		faults += len(broken)
		for _, block := range blocks {
			all = append(all, manualBlock{block, page, gists(block.Content.Of(page.Text))})
		}
	}
	return all, faults
}

// LostBlocks returns the MANUAL blocks that the change empties or removes. A block that is reworded,
// renamed or moved is kept. One that had no text is only a note, and only if withEmpty is set.
func (r Revision) LostBlocks(withEmpty bool) (findings []lint.Finding) {
	before, oldFaults := manualBlocks(r.Old)
	after, newFaults := manualBlocks(r.New)
	if newFaults > oldFaults {
		return nil // a broken marker is the cause, and is reported as that
	}
	oldLines, keptLines := map[string]bool{}, map[string]bool{}
	for _, block := range before {
		for _, line := range block.lines {
			oldLines[line] = true
		}
	}
	named, reworded, emptied := map[string]int{}, map[string]int{}, map[string]manualBlock{}
	for _, block := range after {
		named[block.Name]++
		for _, line := range block.lines {
			keptLines[line] = true
		}
		if len(block.lines) == 0 {
			emptied[block.Name] = block
		} else if !slices.ContainsFunc(block.lines, func(line string) bool { return oldLines[line] }) {
			reworded[block.Name]++
		}
	}
	counterparts, fewer := r.counterparts(), len(before)-len(after)
	for _, block := range before {
		page := r.New[0]
		if counterparts[block.page] != nil {
			page = counterparts[block.page]
		}
		span, help := source.LineAt(page.Text, 0), "restore it, with its markers, from the old "+block.page.Path
		isKept := func(line string) bool { return keptLines[line] }
		switch empty, isEmptied := emptied[block.Name]; {
		case len(block.lines) == 0 && withEmpty && named[block.Name] == 0 && fewer > 0:
			fewer--
			message := "the change removes the empty MANUAL block " + quote(block.Name)
			help = "restore it: an update keeps only what is written between such markers"
			finding := lossAt(page, span, "manual", block.Name, message, help)
			finding.AtMost = lint.Note
			findings = append(findings, finding)
		case len(block.lines) == 0 || slices.ContainsFunc(block.lines, isKept):
		case reworded[block.Name] > 0:
			reworded[block.Name]--
		case isEmptied:
			message := "the change drops the text of the MANUAL block " + quote(block.Name)
			findings = append(findings, lossAt(empty.page, empty.Span, "manual", block.Name, message, help))
		default:
			fewer--
			message := "the change removes the MANUAL block " + quote(block.Name) + ", which held text"
			findings = append(findings, lossAt(page, span, "manual", block.Name, message, help))
		}
	}
	return findings
}

// claim is a line with its citations, those on lines of their own below it included.
type claim struct {
	gist string
	span source.Span
	// cited counts the citations, and exact those that are not just a file's name.
	cited, exact int
}

func claims(page *Page) (all []claim) {
	citations := page.Citations
	for lines, number := source.NewLines(page.Text), 1; number <= lines.Count(); number++ {
		line := claim{span: lines.Line(number)}
		var words strings.Builder
		at := line.span.Start
		for ; len(citations) > 0 && citations[0].Span.Start < line.span.End; citations = citations[1:] {
			words.WriteString(page.Text[at:citations[0].Span.Start])
			at = citations[0].Span.End
			line.cited++
			if citations[0].Path == "" || citations[0].First > 0 || citations[0].Fault != nil {
				line.exact++
			}
		}
		if line.gist = gist(words.String() + page.Text[at:line.span.End]); line.gist != "" {
			all = append(all, line)
		} else if len(all) > 0 {
			all[len(all)-1].cited += line.cited
			all[len(all)-1].exact += line.exact
		}
	}
	return all
}

// claimsByGist groups the equal lines of a page, those with the fewest citations first.
func claimsByGist(page *Page) map[string][]claim {
	all := claims(page)
	slices.SortStableFunc(all, func(a, b claim) int { return cmp.Or(a.cited-b.cited, a.exact-b.exact) })
	groups := map[string][]claim{}
	for _, c := range all {
		groups[c.gist] = append(groups[c.gist], c)
	}
	return groups
}

// strippedClaims pairs equal lines in the kindest way: the best cited were the ones deleted, and the least cited
// the ones added.
func strippedClaims(before, after *Page) (stripped []claim) {
	old := claimsByGist(before)
	for words, group := range claimsByGist(after) {
		for i, c := range group[max(len(group)-len(old[words]), 0):] {
			if was := old[words][i]; c.cited < was.cited || c.exact < was.exact {
				stripped = append(stripped, c)
			}
		}
	}
	slices.SortFunc(stripped, func(a, b claim) int { return a.span.Start - b.span.Start })
	return stripped
}

// LostCitations returns one finding for each page with lines that stay, but have fewer or shorter citations.
func (r Revision) LostCitations() (findings []lint.Finding) {
	for before, after := range r.counterparts() {
		if after == nil || before.Text == after.Text {
			continue
		}
		now := strippedClaims(before, after)
		if len(now) == 0 {
			continue
		}
		lines := lint.Count(len(now), "line")
		message := "the change strips or shortens the citations of " + lines + " whose text stays"
		const help = "restore them: an audit can verify only a claim that names its source"
		finding := lossAt(after, now[0].span, "citations", now[0].gist, message, help)
		for _, c := range now[1:] {
			place := lint.AtSpan(after.Path, "", c.span)
			finding.Related = append(finding.Related, lint.Related{Place: place, Message: "here too"})
		}
		findings = append(findings, finding)
	}
	return findings
}

// splitAbove is the length of a body from which Skill Forge itself moves Tier 2 sections out.
const splitAbove = 400

// tier is where a line of a package stands.
type tier uint8

const (
	summaryTier tier = 1 << iota
	fullTier
	referenceTier
)

// section is what stands under a level-2 heading.
type section struct {
	title string
	span  source.Span
	tier  tier
	lines []string
}

func sections(page *Page) (all []section) {
	headings := page.Markdown().Headings
	for at, heading := range headings {
		if heading.Level != 2 {
			continue
		}
		end := len(page.Text)
		for _, next := range headings[at+1:] {
			if next.Level <= 2 {
				end = next.Span.Start
				break
			}
		}
		s := section{heading.Text, heading.Span, summaryTier, gists(page.Text[min(heading.Span.End, end):end])}
		if first, _, _ := strings.Cut(heading.Text, " "); first == "Full" {
			s.tier = fullTier
		}
		all = append(all, s)
	}
	return all
}

// role names the Tier 1 sections that repeat a part of Tier 2 on purpose; "" for any other.
func (s *section) role() string {
	switch title := strings.ToLower(s.title); {
	case strings.HasPrefix(title, "quick start"):
		return "start"
	case strings.HasPrefix(title, "key api summary") || strings.HasPrefix(title, "component catalog"):
		return "summary"
	default:
		return ""
	}
}

// layout is a package by tier.
type layout struct {
	sections       []section
	tiers          map[string]tier
	titles, roles  map[string]*section
	firstFull      *section
	referenceLines int
}

func newLayout(pages []*Page) *layout {
	l := &layout{
		sections: sections(pages[0]),
		tiers:    map[string]tier{},
		titles:   map[string]*section{},
		roles:    map[string]*section{},
	}
	l.firstFull = find(l.sections, func(s section) bool { return s.tier == fullTier })
	for i := range l.sections {
		s := &l.sections[i]
		l.titles[s.title], l.roles[s.role()] = s, s
		for _, line := range s.lines {
			l.tiers[line] |= s.tier
		}
	}
	for _, page := range pages[1:] {
		l.referenceLines += BodyLines(page.Document)
		for _, line := range gists(page.Text) {
			l.tiers[line] |= referenceTier
		}
	}
	return l
}

// mostly reports whether more than half of a section's lines pass a test.
func (s *section) mostly(test func(line string) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(s.lines), test)) < len(s.lines)
}

// LostTiers returns the sections that the change merges into the other tier, or moves out of a short body.
func (r Revision) LostTiers() (findings []lint.Finding) {
	page := r.New[0]
	if r.Old[0].Text == page.Text || page.Markdown().OverLimit != nil {
		return nil
	}
	before, after := newLayout(r.Old), newLayout(r.New)
	oldLength := BodyLines(r.Old[0].Document)
	// If the change also adds so much that the body would have become too long, the move was due.
	const slack = 10
	unsplitLength := BodyLines(page.Document) + after.referenceLines - before.referenceLines
	wasShort := oldLength <= splitAbove && unsplitLength <= splitAbove+slack
	isOnlyInReference := func(line string) bool { return after.tiers[line]&(fullTier|referenceTier) == referenceTier }
	for _, s := range before.sections {
		span, stays := source.LineAt(page.Text, 0), after.titles[s.title]
		if stays != nil {
			span = stays.span
		} else if after.firstFull != nil {
			span = after.firstFull.span
		}
		isMoved := s.tier == fullTier && s.mostly(isOnlyInReference)
		inSummary := s.mostly(func(line string) bool { return after.tiers[line]&summaryTier != 0 })
		summaryIsGone := s.role() != "" && after.roles[s.role()] == nil && before.firstFull != nil && !inSummary
		fullIsGone := s.tier == fullTier && stays == nil && (inSummary || after.firstFull == nil)
		switch {
		case isMoved && wasShort:
			const format = "the change moves %s out of a body that had only %d lines"
			message := fmt.Sprintf(format, quote(s.title), oldLength)
			const help = "keep it in SKILL.md until the body passes %d lines: an agent does not always open a reference"
			findings = append(findings, lossAt(page, span, "moved", s.title, message, fmt.Sprintf(help, splitAbove)))
		case isMoved:
		case summaryIsGone || fullIsGone:
			message := "the change merges the two tiers: " + quote(s.title) + " is no longer a section of its own"
			const help = "restore it: the short sections repeat a part of the `## Full` ones on purpose"
			findings = append(findings, lossAt(page, span, "merged", s.title, message, help))
		}
	}
	return findings
}

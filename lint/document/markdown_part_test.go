package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// compareParts demands that a part of a body says the same as the whole.
func compareParts(t *testing.T, doc *Document) {
	whole, headings := doc.Markdown(), doc.markdownOfHeadings()
	if !slices.Equal(headings.Headings, whole.Headings) || !slices.Equal(headings.headingTexts, whole.headingTexts) ||
		!slices.Equal(headings.htmlAnchors, whole.htmlAnchors) {
		t.Fatalf("%q: headings %v, and in the whole %v", doc.Body(), headings.Headings, whole.Headings)
	}
	outline := doc.Outline()
	for _, link := range whole.Links {
		if !slices.Contains(outline.Links, link.Text) {
			t.Fatalf("%q: the scan misses the link %q", doc.Body(), link.Text)
		}
	}
	for _, link := range whole.Links[:min(len(whole.Links), 20)] {
		want := slices.DeleteFunc(slices.Clone(whole.Links), func(other Piece) bool { return other.Text != link.Text })
		if got := doc.LinksWhere(func(text string) bool { return text == link.Text }); !slices.Equal(got, want) {
			t.Fatalf("%q: links %v, and in the whole %v", doc.Body(), got, want)
		}
	}
	for stretch := range stretches(withoutBlankEnd(doc.Body())) {
		stretch = source.Span{Start: doc.BodyStart + stretch.Start, End: doc.BodyStart + stretch.End}
		part := doc.markdownAt([]int{stretch.Start})
		if strings.Contains(stretch.Of(doc.Text), "]") && !slices.Equal(part.Footnotes, whole.Footnotes) {
			t.Fatalf("%q: footnotes %v, and in the whole %v", doc.Body(), part.Footnotes, whole.Footnotes)
		}
		for at := stretch.Start; at < stretch.End; at++ {
			isCloser := func(m *Markdown) bool { return slices.Contains(m.linkClosers, at) }
			if doc.Text[at] > ' ' && (part.InProse(at) != whole.InProse(at) || doc.Text[at] == ']' && isCloser(part) != isCloser(whole) ||
				covered(part.htmlProse, at) != covered(whole.htmlProse, at)) {
				t.Fatalf("%q: the part differs at %d", doc.Body(), at-doc.BodyStart)
			}
		}
	}
}

func TestPartsOfABodySayWhatTheWholeDoes(t *testing.T) {
	starts := []string{"", "", "", "", "- ", "* ", "  ", "    ", "> ", "1. ", "# ", "## ", "\t", "  - "}
	texts := []string{
		"", "", "", "word", "[a](b)", "[c](d e)", "[f]", "[f]: g", "[h](", "i)", "`", "`[j](k)`", "```", "~~~", "---", "===",
		"| l |", "|---|", "<div>", "<!--", "-->", "<pre>", "x <a href=m>", "x <code>", "$$", "$n$", "[^o]", "[^o]: p", "[[q]]", "*r*",
		"<a name=a1>", "</code>", "<b", "ID = 'a2'>", "</pre>", "<!-- c -->", "<?", "?>", "<h2>", "</h2>", "# [f]", "[a [f] b](c)",
		"<img", "SRC=u>", "<br/>", "![a](b) ] [](c&amp;)", "[a](b[)", "[x][f](y)", "[^o](z)", "~~[a](b)~~", "[a](b)](c)",
		"# s", "## t u!", "# v &amp; w", "####### x", "#  y ", "# z\u00a0", "# é (a) ~b~ |",
		"x ``` y", "x ~~~", "````", "```a`", "~~~ a", "[^o]: ```", "# ", "-", "\v```", "``` [a](b)",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 25_000 {
		var body strings.Builder
		for range 2 + random.IntN(9) {
			body.WriteString(starts[random.IntN(len(starts))] + texts[random.IntN(len(texts))] + "\n")
		}
		text := "---\n---\n" + body.String()
		if random.IntN(5) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		compareParts(t, Parse(text))
	}
}

func TestPlainLinksAreThoseThatTheParserFinds(t *testing.T) {
	prose := []string{
		"[a](b)", "[`c`](d)", "`[e](f)`", "`", "``", "` `", "`<`", "`$`", "`\\`", "[", "]", "](g)", "]: h", "[i](j`)", "[k]($)",
		"|", " ", "    ", "- ", "> ", "# ", "!", "x", "\n", "\n", "\r",
	}
	cells := []string{"", " ", "---", "---", "---", ":-:", "[a](b)", "[a](b)", "[c|d](e)", "`[f](g)|`", "`[f](g)`", "`", "x    y"}
	random := rand.New(rand.NewPCG(7, 8))
	withLinks := map[bool]int{}
	for range 30_000 {
		var body strings.Builder
		isTable := random.IntN(2) == 0
		for range 2 + random.IntN(6) {
			if isTable {
				body.WriteString("|" + cells[random.IntN(len(cells))] + []string{"|\n", "|\n", "|\n", "", "\n"}[random.IntN(5)])
			} else {
				body.WriteString(prose[random.IntN(len(prose))])
			}
		}
		doc := Parse("---\n---\n" + body.String())
		links, arePlain := plainLinks(doc.Text, source.Span{Start: doc.BodyStart, End: len(doc.Text)})
		if arePlain && !slices.Equal(links, doc.Markdown().Links) {
			t.Fatalf("%q: links %v, and the parser has %v", doc.Body(), links, doc.Markdown().Links)
		}
		withLinks[isTable] += min(len(links), 1)
	}
	if withLinks[true] < 100 || withLinks[false] < 100 {
		t.Fatalf("too few bodies had plain links: %v", withLinks)
	}
}

func TestTheScanClaimsOnlyAnchorsThatAHeadingHas(t *testing.T) {
	parts := []string{"a", "B", "é", " ", " ", "*", "**", "_", "`", "``", "&", "amp;", "$", "~", "-", "!", "]", "(", ">", "\u00a0"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 30_000 {
		heading := "## "
		for range 1 + random.IntN(8) {
			heading += parts[random.IntN(len(parts))]
		}
		doc := Parse("---\n---\n" + heading + "\n")
		titles := doc.Outline().Titles
		for _, anchor := range []string{Slug(heading[3:]), Slug(heading), Slug(heading[3:]) + "x", ""} {
			if titles.SurelyHave(anchor) != slices.Contains(titles.SureAnchors(), anchor) {
				t.Fatalf("%q: the two ways to ask for %q disagree", heading, anchor)
			}
		}
		for _, anchor := range titles.SureAnchors() {
			if !slices.Contains(doc.Anchors(), anchor) {
				t.Fatalf("%q: the scan claims %q, and the parser has %q", heading, anchor, doc.Anchors())
			}
		}
	}
}

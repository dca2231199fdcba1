package document

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

func withBody(body string) *Document { return Parse("---\n---\n" + body) }

func definitions(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "[d%d]:\n  https://example.com\n  'title'\n", i)
	}
	return text.String()
}

func TestALinkIsFoundInOddSurroundings(t *testing.T) {
	repeat := strings.Repeat
	const link = "[a](gone.md)"
	for name, body := range map[string]string{
		"after unclosed brackets":     repeat("[", 5000) + link,
		"after two distant brackets":  "[" + repeat("word ", 300) + "[ [![b](c.png)](gone.md)",
		"across lines 500 and 501":    repeat("word\n", 499) + "[a\nb](gone.md)",
		"with a text of many lines":   "[a\n" + repeat("word\n", 2000) + "b](gone.md)",
		"defined after many others":   "[last]\n\n" + definitions(1000) + "[last]: gone.md\n",
		"in a wide table":             repeat("|a", 99) + "\n" + repeat("|-", 99) + "\n|`|" + link + "|`|\n",
		"in a long table":             "a|b|c\n-|-|-\n" + repeat("a|b|c\n", 600) + "`|" + link + "|`\n",
		"after blank lines in a list": repeat("- ", 20) + "a\n\n\n\n" + repeat("  ", 20) + link,
		"after unclosed code":         repeat("\\`` ", 2000) + link,
		"after a runaway destination": "[b](" + repeat("(", 40) + " " + link,
		"at the deepest level":        repeat("> ", MaxDepth) + link,
	} {
		markdown := withBody(body).Markdown()
		found := false
		for _, piece := range markdown.Links {
			found = found || piece.Text == "gone.md"
		}
		if !found {
			t.Errorf("%s: found %v, and the limit is %v", name, markdown.Links, markdown.OverLimit)
		}
	}
}

func TestCodeStaysCodeInALongParagraph(t *testing.T) {
	links := withBody(strings.Repeat("word\n", 499) + "`a\n[b](c.md)`").Markdown().Links
	if len(links) > 0 {
		t.Errorf("found %v", links)
	}
}

func TestABodyThatIsNotParsedSaysWhy(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		body  string
		limit *bodyLimit
	}{
		"quotes":              {repeat(">", 101) + " a", deepBlocks},
		"empty lists":         {repeat("- * ", 60), deepBlocks},
		"footnotes":           {repeat("[^a]: ", 101) + "a", deepBlocks},
		"brackets":            {repeat("[", 1001) + repeat("]", 1001), deepBrackets},
		"brackets with pairs": {repeat("[[a] ", 1001) + repeat("]", 1001), deepBrackets},
		"brackets with code":  {repeat("[`]` ", 1001) + repeat("]", 1001), deepBrackets},
		"underlined emphasis": {repeat("_a\n", 1001) + "===", busyHeading},
		"tabs":                {repeat("-\t", 101) + "a", deepBlocks},
		"emphasis":            {"# " + repeat("_a ", 1001), busyHeading},
		"items":               {repeat("- a\n", 500_001), manyMarks},
		"cells":               {repeat("|", maxMarks), manyMarks},
		"blanks in a list":    {repeat("- ", 90) + "a" + repeat("\n", 20_000) + "b", manyMarks},
		"blanks in a quote":   {"> " + repeat("- ", 90) + "a\n" + repeat(">\n", 20_000), manyMarks},
	} {
		problem := withBody(c.body).BodyLimit()
		if problem == nil || problem.Message != c.limit.message {
			t.Errorf("%s: got %v", name, problem)
		}
	}
}

func TestLargeOrdinaryBlocksAreNotParsedForTheLimits(t *testing.T) {
	for name, body := range map[string]string{
		"names":  "## Fields\n| Name |\n|---|\n" + strings.Repeat("| `a_b_c` |\n", 2000),
		"links":  "| Page |\n|---|\n" + strings.Repeat("| [a](b.md) |\n", 2000),
		"a grid": "```\n+" + strings.Repeat("-", 200) + "+\n```\n",
	} {
		if withBody(body).mayBePastLimit() {
			t.Errorf("%s would be parsed", name)
		}
	}
}

// TestTheScanForLimitsMissesNone repeats random pieces until they come near a limit.
func TestTheScanForLimitsMissesNone(t *testing.T) {
	pieces := []string{"[", "[", "]", "![", "a", " ", "`]`", "\\]", "<a b=']'>", "$]$", "](", ")", "|", "\n", "_", "*", "- ", ">", "1.", "\t", "[^a]:", "+"}
	ends := []string{"", "\n===", "\n--- ", "\r\n-\r\n", "\n|-|", strings.Repeat("]", 1100)}
	random := rand.New(rand.NewPCG(5, 6))
	past := 0
	for range 1500 {
		unit := ""
		for range 1 + random.IntN(3) {
			unit += pieces[random.IntN(len(pieces))]
		}
		count := []int{99, 100, 101, 999, 1000, 1001, 1002}[random.IntN(7)]
		doc := withBody([]string{"", "# "}[random.IntN(2)] + strings.Repeat(unit, count) + "a" + ends[random.IntN(len(ends))])
		if want := doc.Markdown().OverLimit; doc.BodyLimit() != want {
			t.Fatalf("%d times %q: the scan misses that %s", count, unit, want.Message)
		} else if want != nil {
			past++
		}
	}
	if past < 50 {
		t.Errorf("only %d bodies were past a limit", past)
	}
}

func TestTheScanForLimitsMissesNoStaircase(t *testing.T) {
	past := 0
	for _, indent := range []string{"  ", "   ", "    ", "\t", "> ", ">"} {
		for _, item := range []string{"-", "*", "- ", "- -", "* *", "+ a", "1.", "1. a", "[^a]:", "- a\r", "-\r"} {
			for _, levels := range []int{50, 51, 100, 101, 202} {
				var body strings.Builder
				for level := range levels {
					body.WriteString(strings.Repeat(indent, level) + item + "\n")
				}
				doc := withBody(body.String())
				if want := doc.Markdown().OverLimit; doc.BodyLimit() != want {
					t.Errorf("%d levels of %q and %q: the scan misses that %s", levels, indent, item, want.Message)
				} else if want != nil {
					past++
				}
			}
		}
	}
	if past < 50 {
		t.Errorf("only %d bodies were past a limit", past)
	}
}

func TestCodeIsFoundAmongFootnotes(t *testing.T) {
	doc := withBody("[^1]: a\n\n`b` `c` `d`\n\n[^2]: `e` `f` `g` `h`\n")
	for _, letter := range "abcdefgh" {
		if got := doc.Markdown().InCode(strings.IndexRune(doc.Text, letter)); got != (letter != 'a') {
			t.Errorf("%c is in code: %t", letter, got)
		}
	}
}

// unmoved keeps goldmark from gathering the footnotes in one place.
type unmoved struct{ parser.BlockParser }

func (unmoved) Close(ast.Node, text.Reader, parser.Context) {}

// FuzzWrappers holds the wrappers to goldmark as it comes, on bodies that are too short for its own faults.
func FuzzWrappers(f *testing.F) {
	for _, seed := range []string{
		"[a [b](c) d](e) ![f [g](h)](i) [j][k] [l\nm]\n\n[k]: n\n[l m]: o\n", "`` a ` [b](c) \\`` d ` `e`\n",
		"text\n| a | [b](c) |\n|:-|-:|\n| `d\\|e` | <i> | [f](g) |\n[h](i)\n", "> a|b\n> -|-\n> `|[c](d)`\n",
		"a|b|c\n-|-\n`|[d](e)`\n", "a\n-|-\n`|[d](e)`\n---\n", "# _a_ [*b*](c) [d\n", ">0\nA\n|-\n>=", "0\n-||\n-",
		"a\n[^b]: [c](d)\n\n    `e`\n\n\t\t[f](g)\n[h](i)\n", "[^a\\]]: b\n[^ ]: c\n\n[^d[e]: f\n\n[^g] h\n[^i]:",
		"    a\n```\n```\n    b\n", "a|\n-|\n$b$", "- [^a]: [^b]:\t# c\n\n      [d](e)\n", ">\t[^a]: `b`\n>\t    [c](d)\n",
	} {
		f.Add(seed)
	}
	plain := parser.NewParser(
		mathOption,
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithBlockParsers(util.Prioritized(unmoved{extension.NewFootnoteBlockParser()}, 999)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
	f.Fuzz(func(t *testing.T, body string) {
		doc := withBody(body)
		if doc.Problem != nil || len(body) > 900 || strings.Count(body, "(")+strings.Count(body, "<") > 32 {
			return
		}
		got := doc.Markdown()
		if doc.BodyLimit() != got.OverLimit {
			t.Fatalf("%q: the scan misses that %s", body, got.OverLimit.Message)
		}
		for _, spans := range [][]source.Span{got.CodeBlocks, got.HTML, got.htmlProse} {
			if !slices.IsSortedFunc(spans, func(a, b source.Span) int { return a.Start - b.Start }) {
				t.Fatalf("%q: %v are not in file order", body, spans)
			}
		}
		if !slices.IsSorted(got.linkClosers) {
			t.Fatalf("%q: %v are not in file order", body, got.linkClosers)
		}
		got.linkClosers = nil // which only the wrappers note
		if want := doc.parseBody(plain); got.OverLimit == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\ngot  %+v\nwant %+v", body, got, want)
		}
	})
}

func TestADeepLeadIsFoundAtAnyOffset(t *testing.T) {
	for _, lead := range []string{strings.Repeat("\t", 50), strings.Repeat(">", 100), strings.Repeat("[^a]:", 100)} {
		for offset := range 60 {
			if !mayNestDeeply(strings.Repeat("-", 30) + "\n" + strings.Repeat("a", offset) + "\n" + lead + "a") {
				t.Fatalf("%q after %d bytes is missed", lead, offset)
			}
		}
	}
}

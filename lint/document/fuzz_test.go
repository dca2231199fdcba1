package document

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

var yamlSeeds = []string{
	"type: \"RunGoal\"\nid: \"a/b\"\ngoals: [\"a\", \"b\"]\nnone: []\n",
	"a: \"x \\\"y\\\" \\\\ \\n é 日付 😀\"\r\nb: 'single'\r\n",
	"a: plain text\nb: 1.10\nc: null\nd:\ne: ~\nf: http://x/y#z\n",
	"tags:\n  - a\n  - 'b'\nlevel:\n- c\n\nmap:\n  by: x/1\n  at: 2026-01-01T00:00:00Z\n",
	"sources:\n  - id: a\n    resource: b\n  - { by: human:a, at: 2026-01-01 }\nz: [a, [b], {c: d},]\n",
	"a: >-\n  one\n  two\nb: |\n  three\n  four\n\nc: >\n  five\n",
	"a: wrapped\n  text\nb:\n- also\n  wrapped\n- |-\n  c\n- d: >\n    e\n",
	"# a\nb: c # d\n  # e\nf.g h: 'it''s\n  so' # i\né: $j\nk:\n  []\nl:\n  [\n    m,\n    -1,\n  ]\n",
	"a: \"b\\u00e9\\xe9\\U0001F600\\\n  \\ c  \n  d\"\ne: >\n  f\n\n  g\n # h\ni: |-\n  j\n   k\n\n  # l\n\nm:\n  n\n  - o\n",
	"a: &x [1]\nb: *x\n<<: {c: d}\n? e\n: f\n",
	"a: \"\\/ \\ud83d\\ude00 \u2028 \u0085 \x7f\"\n",
	"a: [b?c, d ? e, ::1, {f: ?g}]\n", "a:\n[]\nb: [c] [d]\ne:\n- @f\n- [*.g]\n",
	"a: [http://b?c=d&e, f?]\ng: {h: i, and j, k}\n",
	"a: b # comment\n# more\nc: d: e\n",
	"a: 1\na: 2\n", "a:\tb\n", "a: \"open\nb: \"c\"\n", "a: b\n...\nc: d\n", "a: [b\n", "a: !!str\n",
}

// FuzzSimpleYAML holds the fast reader to yaml.v3: whatever it accepts has the same values and the same places.
func FuzzSimpleYAML(f *testing.F) {
	for _, seed := range yamlSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, block string) {
		if utf8.ValidString(block) {
			compareReaders(t, block)
		}
	})
}

func compareReaders(t *testing.T, block string) (isSimple bool) {
	text, fast := "---\n"+block+"\n", Value{}
	span := source.Span{Start: len("---\n"), End: len(text)}
	doubtFrom, isSimple := readSimple(text, span, &fast, new(Scratch))
	general, unportable, problem := readYAML(text, span)
	if isSimple && (problem != nil || unportable != nil || !reflect.DeepEqual(fast, general)) {
		t.Fatalf("%q:\nfast    %+v\ngeneral %+v\n%+v", block, fast, general, problem)
	}
	if isSimple {
		return true
	}
	if _, _, own := readDoubtful(text, span, doubtFrom); (own == nil) != (problem == nil) {
		t.Fatalf("%q: from %d on it has %+v, and whole it has %+v", block, doubtFrom, own, problem)
	}
	return false
}

func mustLieIn(t *testing.T, text string, spans ...source.Span) {
	for _, span := range spans {
		if span.Start < 0 || span.Start > span.End || span.End > len(text) {
			t.Fatalf("%v lies outside %q", span, text)
		}
	}
}

func checkSpans(t *testing.T, text string, v *Value) {
	if v == nil {
		return
	}
	mustLieIn(t, text, v.Span, v.KeySpan)
	if v.Kind == Text && v.Style == DoubleQuoted && !strings.HasSuffix(v.Span.Of(text), `"`) {
		t.Fatalf("%q: the span of %q is %q", text, v.Text, v.Span.Of(text))
	}
	for i := range v.Items {
		checkSpans(t, text, &v.Items[i])
	}
}

// FuzzFile demands, of any file, places inside it, and the same reading after a BOM and CRLF line ends are added.
func FuzzFile(f *testing.F) {
	for _, seed := range yamlSeeds {
		f.Add("---\n" + seed + "---\n# Body\n")
	}
	for _, seed := range []string{"", "---", "\n---\na: b\n---\n", "+++\na = 1\n+++\n", ";;;\n{\"a\": [1.5]}\n;;;\n", "{\n\"a\": \"b\"\n}\n\nx", "\xff\xfe", "---\n<<<<<<< a\n=======\n>>>>>>> b\n---\n", "---\n# wisk-lint: ignore a/b -- c\n---\n<!-- wisk-lint: ignore -->"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := Parse(text)
		if (doc.Front == nil) == (doc.Problem == nil) {
			t.Fatalf("%q has to have either frontmatter or a problem", text)
		}
		checkSpans(t, text, doc.Front)
		doc.Salvage()
		doc.Suppressions()
		mustLieIn(t, text, doc.TypeLine())
		if doc.Problem != nil {
			mustLieIn(t, text, doc.Problem.Span)
			source.Apply(text, doc.Problem.Fix)
		}
		if strings.Contains(text, "\r") || strings.HasPrefix(text, source.BOM) {
			return
		}
		saved := Parse(source.BOM + strings.ReplaceAll(text, "\n", "\r\n"))
		if (saved.Problem == nil) != (doc.Problem == nil) || saved.Front.Canonical() != doc.Front.Canonical() {
			t.Fatalf("%q reads differently with a BOM and CRLF: %+v", text, saved.Problem)
		}
	})
}

// FuzzOutline holds the cheap scan to goldmark: it misses no link, and claims no anchor that is not there.
func FuzzOutline(f *testing.F) {
	for _, seed := range []string{
		"# One\n\n[a](b.md) ![c](d.png \"title\") [e][f]\n\n[f]: g.md#h\n", "```\n# no\n[a](b)\n```\n## Two words\n", "- a\n  ```\n# x\n  ```\n# y\n",
		"<div>\n# no\n</div>\n", "[a](<b c>) [d](e(f)) [g](h\\)i) [j](k&amp;l)", "x[^a]\n\n[^a]: [b](c)\n", "| a |\n|---|\n| [b](c\\|d) |\n", "> [a](\n> b)\n", "~~~\n```\n~~~\n# É ü\r\n",
		"<A\nhref=a><img/src='b'> $[a](b)$ $$\n[c](d)$$\n# $a$ b\n", "# `a_b` & **c** `` d `` _e_ ` f `\n## g_h `i`\n", "<h2>a\n\n# a\n</h2> [a b][c] (d)[e.md] [f](g h.md)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		doc := Parse("---\n---\n" + body)
		if doc.Problem != nil || doc.Markdown().OverLimit != nil {
			return
		}
		for _, link := range doc.MisspelledLinks() {
			mustLieIn(t, doc.Text, link.Span)
		}
		compareParts(t, doc)
		outline := doc.Outline()
		for _, link := range doc.Markdown().Links {
			mustLieIn(t, doc.Text, link.Span)
		}
		for _, anchor := range outline.Titles.SureAnchors() {
			if !slices.Contains(doc.Anchors(), anchor) || !outline.Titles.SurelyHave(anchor) {
				t.Fatalf("%q: the scan claims the anchor %q, and goldmark has %q", body, anchor, doc.Anchors())
			}
		}
	})
}

package rules

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
)

func TestADestinationLeadsToItsFile(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		"../a/b-c_d.md":  "../a/b-c_d.md",
		"a b/c d.md":     "a%20b/c%20d.md",
		"a(1).md":        "a%281%29.md",
		"a).md":          "a%29.md",
		"100%.md":        "100%25.md",
		"a%20b.md":       "a%2520b.md",
		"c#.md":          "c%23.md",
		"why?.md":        "why%3F.md",
		"<a>.md":         "%3Ca%3E.md",
		"a&amp;b.md":     "a%26amp%3Bb.md",
		`a\_b.md`:        "a%5C_b.md",
		"note:a.md":      "note%3Aa.md",
		"a|b.md":         "a%7Cb.md",
		"$a$.md":         "%24a%24.md",
		"`a`.md":         "%60a%60.md",
		`"it's".md`:      "%22it%27s%22.md",
		"a\tb\n.md":      "a%09b%0A.md",
		"c++,[x]=*@*.md": "c++,[x]=*@*.md",
		"c++ a,b.md":     "c%2B%2B%20a%2Cb.md",
		"ação/日本.md":     "ação/日本.md",
		"a\u00a0b.md":    "a\u00a0b.md",
		"é é.md":         "%C3%A9%20%C3%A9.md",
		"\xff.md":        "%FF.md",
	} {
		got := asDestination(path, "")
		if got != want {
			t.Errorf("%q is written as %q, want %q", path, got, want)
		}
		for _, text := range []string{"[a](" + got + ")\n", "[a](<" + got + ">)\n", "[a]\n\n[a]: " + got + "\n"} {
			links := document.Parse(text).Markdown().Links
			if len(links) != 1 {
				t.Errorf("%q has %d links", text, len(links))
				continue
			}
			if read, _ := bundle.SplitDestination(links[0].Text); read != path || !bundle.IsLocal(links[0].Text) {
				t.Errorf("%q does not lead to the file %q", text, path)
			}
		}
	}
}

package document

import (
	"strings"
	"testing"
)

func TestTheWordsOfAFieldOutlastFaultsOfItsYAML(t *testing.T) {
	for _, front := range []string{
		`kinds: [a, "b"]`,
		`kinds: [a, "b"`,
		`kinds: [a, "b]`,
		`kinds [a, b]`,
		"kinds: [a, b]\nkinds: [a, b]",
		"title: [\nkinds:\n- a # one\n# two\n\n- 'b'\nnext: c",
		"title: [\r\n kinds: [a,\r\n  b]\r\n next: c",
		"title: [\nnotes: |\n  kinds of things\nkinds: [b, a]",
	} {
		if got := strings.Join(Parse("---\n"+front+"\n---\nkinds: d\n").SalvageWords("kinds"), " "); got != "a b kinds" {
			t.Errorf("%q: got %q", front, got)
		}
	}
}

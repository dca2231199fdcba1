package document_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

func wordingOf(body string) string { return document.Parse("---\ntype: A\n---\n" + body).Wording() }

func TestAFormatterKeepsTheWording(t *testing.T) {
	for _, c := range [][2]string{
		{"* a\n    + b\n* c", "- a\n  - b\n\n- c"},
		{"*a* and __b__", "_a_ and **b**"},
		{"1. a\n1. b\n1. c", "1) a\n2) b\n3) c"},
		{"> one two\n> three `a b`", "> one\n> two three `a\n> b`"},
		{"a|b\n-|:-:\n*c*|\n", "| a   |  b  |\n| --- | :-: |\n| _c_ |     |\n"},
		{"Title\n===\n\n***\n", "# Title\n\n______\n"},
		{"    code\n", "```\ncode\n```\n"},
		{"2 * 3 and a_b", `2 \* 3 and a\_b`},
		{"a  \r\nb", "a\\\nb"},
		{"[a](<b.md> 'c')", `[a](b.md "c")`},
		{"a[^1]\n\n[^1]: b\n\nc[^2]\n\n[^2]: d\n    e", "a[^1]\n\nc[^2]\n\n[^1]: b\n\n[^2]: d e"},
		{"- [X] a\n  1. [X]  b", "- [x] a\n  1. [x] b"},
		{"a", "<!-- wisk-lint: ignore link/broken -->\na"},
	} {
		if a, b := wordingOf(c[0]), wordingOf(c[1]); a != b {
			t.Errorf("%q gives %q, but %q gives %q", c[0], a, c[1], b)
		}
	}
}

func TestWordsAndCodeChangeTheWording(t *testing.T) {
	for _, c := range [][2]string{
		{"- it failed", "* it passed"},
		{"`*a*`", "`_a_`"},
		{"```\n* a\n```", "```\n- a\n```"},
		{"```\nif a:\n  b\n```", "```\nif a:\nb\n```"},
		{"```sh\na\n```", "```text\na\n```"},
		{"```\na\n```", "```\na <!-- wisk-lint: ignore link/broken -->\n```"},
		{"a - b", "a + b"},
		{"a_b_c", "a*b*c"},
		{"failed", "~~failed~~"},
		{"- [ ] a", "- [x] a"},
		{"3. failed", "0. failed"},
		{"a|b\n-|-\n|x||", "a|b\n-|-\n||x|"},
		{"a|b\n-|-\nc|d", "a|b\n-|-\nc|d|hidden"},
		{"a", "a\n\n[//]: # (hidden)"},
		{"[a]\n\n[a]: b", "[a]\n\n[a]: b\n[a]: b (hidden)"},
		{"a", "a\n\n[^1]: hidden"},
		{"a", "a <!-- hidden -->"},
		{"[a](b)", "[a](c)"},
		{"- [ ] a", "- [x] a"},
		{"- a [X] b", "- a [x] b"},
		{"[^1]: a\n[^2]: b", "[^1]: b\n[^2]: a"},
		{"[^1]: it passed\n[^1]: it failed", "[^1]: it failed\n[^1]: it passed"},
		{"[a]\n\n[a]: b\n[a]: c", "[a]\n\n[a]: c\n[a]: b"},
		{"[^1]: a\n\nb", "[^1]: a\n\n    b"},
		{"[^1]: a\n\n    [b]: c", "[^1]: a\n\n    [b]: d"},
	} {
		if wordingOf(c[0]) == wordingOf(c[1]) {
			t.Errorf("%q and %q have the same wording", c[0], c[1])
		}
	}
}

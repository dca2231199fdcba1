package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var testRules = lint.Rules{{ID: "link/broken"}, {ID: "link/anchor"}}

func loadText(text string) (*Config, error) {
	return Load(source.InMemory(map[string]string{FileName: text}), testRules)
}

func TestLoadReadsEveryKey(t *testing.T) {
	c, err := loadText(`
bundles: [./kb/, {path: 'docs\okf', kind: okf, specs: /specs}]
exclude: [./drafts]
rules: {link/*: note}
overrides: [{paths: [old], rules: {link/broken: off}, reason: imported}]
schemas: {Note: note.json}
`)
	if err != nil {
		t.Fatal(err)
	}
	if want := []Bundle{{Path: "kb"}, {"docs/okf", OKF, "specs"}}; !slices.Equal(c.Bundles, want) {
		t.Errorf("got the bundles %v, want %v", c.Bundles, want)
	}
	if !c.Excludes("drafts/a.md") || c.Excludes("kb/drafts/a.md") {
		t.Error("./drafts has to exclude that folder at the root, and no other")
	}
	for path, want := range map[string]lint.Severity{"kb/a.md": lint.Note, "kb/old/a.md": lint.Off} {
		if got := c.Severity(testRules[0], path); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
	if c.Schemas["Note"] != "note.json" {
		t.Errorf("got the schemas %v", c.Schemas)
	}
}

func TestLoadAcceptsEmptyKeysAndEverySeverity(t *testing.T) {
	texts := []string{"", "# nothing yet", "bundles:\nexclude:\nrules:\noverrides:\nschemas:"}
	for _, severity := range lint.SeverityNames {
		texts = append(texts, "rules: {link/broken: "+severity+"}")
	}
	for _, text := range texts {
		if _, err := loadText(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestLoadSaysWhereAndWhatIsWrong(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"- a", "1:1: expected a mapping, found a list"},
		{"exclude: []\nrule: {}", `2:1: unknown key "rule"; did you mean "rules"?`},
		{`"it's a/b~%": 1`, `1:1: unknown key "it's a/b~%"`},
		{`"": 1`, `1:1: unknown key ""`},
		{"exclude: README.md", "1:10: expected a list, found"},
		{"exclude: [[a]]", "1:11: this item has to be some text"},
		{"exclude: [' ']", "1:11: this item has to be some text"},
		{"exclude: ['[a']", `1:11: "[a" is not a valid pattern`},
		{"exclude: ['{a,b}']", "1:11: patterns have .gitignore's syntax"},
		{"rules: [a]", "1:8: expected a mapping, found a list"},
		{"rules: {link/broken: warn}", `1:22: unknown severity "warn"; did you mean "warning"?`},
		{"rules:\n  link/broken:", `2:3: unknown severity ""; use `},
		{"rules: {link: off}", `1:9: unknown rule "link"; did you mean "link/*"?`},
		{"bundles: ['']", "1:11: this item has to be some text"},
		{"bundles: [[a]]", "1:11: this item has to be some text"},
		{"bundles: [../a]", `1:11: "../a" leaves the repository`},
		{"bundles: [{kind: okf}]", `1:11: this entry has no "path"`},
		{"bundles: [{pth: a}]", `1:12: unknown key "pth"; did you mean "path"?`},
		{"bundles: [{path: a, kind: wsik}]", `1:27: unknown kind "wsik"; did you mean "wisk"?`},
		{"overrides: [a]", "1:13: expected a mapping, found"},
		{"overrides: [{paths: [a], rules: {}}]", `1:13: this entry has no "reason"`},
		{`overrides: [{reason: "\u00a0", paths: [a], rules: {}}]`, "1:22: reason has to be some text"},
		{"overrides: [{rules: {link/*: of}, paths: [a], reason: b}]", `1:30: unknown severity "of"`},
		{"schemas:\n  Note:", "2:3: Note has to be some text"},
		{"schemas: {Note: ../a}", `1:17: "../a" leaves the repository`},
	} {
		_, err := loadText(test.text)
		if err == nil || !strings.HasPrefix(err.Error(), FileName+":"+test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestLoadRefusesAMisnamedFile(t *testing.T) {
	_, err := Load(source.InMemory(map[string]string{".wisk-lint.yml": ""}), testRules)
	if err == nil || !strings.Contains(err.Error(), "rename it") {
		t.Errorf("got %v", err)
	}
}

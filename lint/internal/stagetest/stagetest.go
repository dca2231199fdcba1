// Package stagetest has what the tests of the stages share: made-up rules, and sides that live in memory.
package stagetest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Texts are files, by path.
type Texts = map[string]string

// Index marks its folder as a bundle.
const Index = "---\nokf_version: \"0.2\"\n---\n# Index\n"

// Note returns a document whose body starts on line 4.
func Note(body string) string { return "---\ntype: Note\n---\n" + body + "\n" }

// With returns a copy of some files, with one of them added or replaced.
func With(texts Texts, path, text string) Texts {
	changed := maps.Clone(texts)
	changed[path] = text
	return changed
}

// Forbid returns the rule word/WORD, which reports the first use of that word in each document.
func Forbid(word string) *lint.Rule {
	return &lint.Rule{ID: "word/" + word, Severity: lint.Error, OnFile: func(p *lint.FilePass) {
		at := strings.Index(p.Text, word)
		if at >= 0 {
			p.Report(lint.Finding{Place: p.At("", source.Span{Start: at, End: at + len(word)}), Value: word})
		}
	}}
}

// Require returns a rule that reports a bundle's index while a path does not exist.
func Require(path string) *lint.Rule {
	return &lint.Rule{ID: "test/require", Severity: lint.Error, OnBundle: func(p *lint.BundlePass) {
		if !p.Files.Exists(path) {
			p.Report(*Finding(nil, p.Root+"/index.md"))
		}
	}}
}

// Finding returns one at the start of a file.
func Finding(rule *lint.Rule, path string) *lint.Finding {
	return &lint.Finding{Rule: rule, Place: lint.AtSpan(path, "", source.Span{})}
}

// Summary returns "PATH RULE" for each diagnostic, joined by commas.
func Summary(diagnostics []lint.Diagnostic) string {
	var parts []string
	for _, d := range diagnostics {
		parts = append(parts, d.Path+" "+d.Rule.ID)
	}
	return strings.Join(parts, ", ")
}

// Whole returns the sides for a check of all of some files.
func Whole(texts Texts) *source.Sides {
	files := source.InMemory(texts)
	return &source.Sides{New: files, Disk: files, Git: source.NoGit{}}
}

// Change returns the sides of a commit. As in git, every file and folder has a hash.
func Change(before, after Texts) *source.Sides {
	old := source.New(hashed{source.InMemory(before)}, "")
	now := source.New(hashed{source.InMemory(after)}, "")
	return &source.Sides{
		New: now, Old: []*source.Snapshot{old}, Published: old, Disk: now, IsStored: true, Git: source.NoGit{},
	}
}

// hashed is a store that adds hashes to a snapshot's entries.
type hashed struct{ *source.Snapshot }

func (h hashed) List(dir source.Entry) ([]source.Entry, error) {
	entries := slices.Clone(h.Snapshot.List(dir.Path))
	for i, entry := range entries {
		content, _ := h.ReadPath(entry.Path) // a folder has none
		if entry.Kind == source.Dir {
			children, _ := h.List(entry)
			content = fmt.Sprint(children)
		}
		entries[i].Hash = source.NoGit{}.Hash(content)
	}
	return entries, nil
}

func (h hashed) Read(file source.Entry, _ int64, into *source.Buffer) (source.Content, error) {
	return h.ReadContent(into, file)
}

// Loader returns one without a cache.
func Loader(sides *source.Sides, rules lint.Rules) *load.Loader {
	return &load.Loader{Rules: rules, Sides: sides, Progress: &lint.Progress{}}
}

// Load reads every bundle of some files.
func Load(t testing.TB, texts Texts, rules lint.Rules, earlier ...*load.Side) *load.Side {
	t.Helper()
	loader := Loader(Whole(texts), rules)
	layout := load.Survey(loader.Sides.New, load.Scope{}, rules)
	OK(t, layout.Fault)
	side, err := loader.Load(t.Context(), layout, loader.Plans(layout, nil), earlier...)
	OK(t, err)
	return side
}

// Changes pairs the bundles of two sides.
func Changes(t testing.TB, before, after *load.Side) []load.Change {
	t.Helper()
	changes, err := Loader(Whole(nil), nil).Changes(t.Context(), before, after)
	OK(t, err)
	return changes
}

// OK ends the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless two values are deeply equal.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\ngot  %+v\nwant %+v", what, got, want)
	}
}

package main_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// peerFinding is one of okf-parser's or okflint's. Its path starts at the bundle.
type peerFinding struct{ Code, Path, Severity, Message string }

func okfParser(d *linttest.Dir, flags ...string) []peerFinding {
	d.Helper()
	output := d.Try(linttest.Tool(d, "python/bin/okf-parser"), append([]string{"check", "knowledge"}, flags...)...)
	var report struct{ Diagnostics []peerFinding }
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil {
		d.Fatalf("okf-parser: %s", output)
	}
	return report.Diagnostics
}

func okflint(d *linttest.Dir) (findings []peerFinding) {
	d.Helper()
	d.Write("okf-base.yaml", "okf_version: '0.2'\nbase: {roots: [{path: knowledge}], reserved_files: {index: index.md, log: log.md}}\n")
	output := d.Try(linttest.Tool(d, "python/bin/okflint"), "validate", "--json")
	var report []struct{ Code, File, Severity, Message string }
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil {
		d.Fatalf("okflint: %s", output)
	}
	for _, f := range report {
		findings = append(findings, peerFinding{f.Code, f.File, f.Severity, f.Message})
	}
	return findings
}

// peerErrors returns the codes of the errors in the files below a path.
func peerErrors(findings []peerFinding, path string) string {
	var codes []string
	for _, f := range findings {
		if f.Severity == "error" && strings.HasPrefix(f.Path, path) {
			codes = append(codes, f.Code)
		}
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

func ownErrors(d *linttest.Dir) (findings []peerFinding) {
	for _, f := range d.Check() {
		findings = append(findings, peerFinding{f.Rule, strings.TrimPrefix(f.Path, "knowledge/"), f.Severity, f.Message})
	}
	return findings
}

func TestSampleBundlesBesidePeers(t *testing.T) {
	for name, want := range map[string][2]string{"ga4": {"", ""}, "acme_retail": {"OKF006", ""}} {
		d := linttest.NewDir(t).With("SOURCE_DATE_EPOCH=1767225600") // before their documents go stale
		d.Copy(filepath.Join(linttest.Corpus(t), "okf", name), "knowledge")
		own, parser, lint := ownErrors(d), okfParser(d), okflint(d)
		if got := [2]string{peerErrors(parser, ""), peerErrors(lint, "")}; got != want || own != nil {
			t.Errorf("%s: okf-parser and okflint give %q, not %q; wisk-lint %v", name, got, want, own)
		}
	}
}

const (
	faultyKeys = `CREATE TABLE "Service" (name VARCHAR PRIMARY KEY); CREATE TABLE "Incident" (service VARCHAR REFERENCES "Service"(name));`
	ownerTable = "## Required fields\n\n| Field | Meaning |\n|---|---|\n| `owner` | who answers |\n"
)

// Each file of a Wisk bundle, with the errors of wisk-lint, okf-parser and okflint in it.
var faultyFiles = []struct{ path, text, own, parser, lint string }{
	{"sound.md", typedRecord("Service", "name: a"), "", "", ""},
	{"drafts/excluded.md", "text\n", "", "", "F001"},
	{"README.md", "# About\n", "okf/frontmatter", "OKF001", "F001"},
	{"unclosed.md", "---\ntype: Note\n", "okf/frontmatter", "OKF001", "F001"},
	{"colon.md", typedRecord("Note", "title: a: b"), "okf/frontmatter", "OKF001", "F001"},
	{"twice.md", typedRecord("Note", "a: 1", "a: 2"), "okf/frontmatter", "OKF001", ""},
	{"list.md", "---\n- a\n---\n", "okf/frontmatter", "OKF001", "F001"},
	{"quote.md", typedRecord("Note", "title: \"a\nb\""), "okf/frontmatter", "OKF001", ""},
	{"flow.md", typedRecord("Note", "names: [\n  \"a\"\n]"), "okf/frontmatter", "OKF001", ""},
	{"flow-unquoted.md", typedRecord("Note", "names: [\n  a\n]"), "", "", ""},
	{"comment.md", typedRecord("Note", "names: [a]#b"), "okf/frontmatter", "OKF001", ""},
	{"bom.md", "\ufeff" + typedRecord("Note"), "", "", ""},
	{"conflict.md", typedRecord("Note") + "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "okf/frontmatter", "", ""},
	{"control.md", typedRecord("Note", "title: a\x01"), "okf/frontmatter", "", "F001"},
	{"dots.md", typedRecord("Note", "...", "a: 1"), "okf/frontmatter", "", "F001"},
	{"untyped.md", "---\ntitle: a\n---\n", "okf/type", "OKF002", "F002"},
	{"type-list.md", typedRecord("[Note]"), "okf/type", "OKF002", ""},
	{"a/index.md", "---\ntitle: a\n---\n# A\n", "okf/index", "OKF004", "R001"},
	{"b/index.md", "text\n", "okf/index", "OKF005", ""},
	{"c/index.md", "# ![Logo](https://example.com/logo.png)\n", "", "", ""},
	{"d/index.md", "# \n", "okf/index", "OKF005", ""},
	{"e/index.md", "# \xff\n", "okf/frontmatter", "OKF003", "F001"},
	{"computation.md", typedRecord("Attested Computation"), "", "", "F005"},
	{"a/log.md", "---\ntitle: a\n---\n# Log\n", "okf/log", "OKF006", ""},
	{"b/log.md", "## 2026-01-05\n", "okf/log", "OKF007", ""},
	{"c/log.md", "# Log\n## Monday\n", "okf/log", "OKF008", "R002"},
	{"d/log.md", "# Log\n## 2026-01-05\n## 2026-01-06\n", "okf/log", "OKF009", ""},
	{"no-owner.md", typedRecord("Runbook", "owner: ' '"), "schema/declared", "OKF011", ""},
	{"wiki-owner.md", typedRecord("WikiEntry", "id: a", "title: A", "status: draft"), "schema/declared", "OKF011", ""},
	{"wiki-status.md", typedRecord("WikiEntry", "id: b", "title: B", "status: done", "owner: a"), "schema/value", "", ""},
	{"key-list.md", typedRecord("Service", "name: [b]"), "schema/key", "OKF020", ""},
	{"key-missing.md", typedRecord("Service"), "schema/key", "OKF021", ""},
	{"twin.md", typedRecord("Service", "name: a"), "schema/key", "OKF021", ""},
	{"dangling.md", typedRecord("Incident", "service: z"), "schema/key", "OKF022", ""},
	{"empty-key.md", typedRecord("Incident", "service: ''"), "schema/key", "OKF022", ""},
	{"unspecified.md", typedRecord("Outage"), "schema/unknown-type", "", ""}, // okf-parser puts OKF010 on the missing file
}

func faultyBundle(t *testing.T) *linttest.Dir {
	d := linttest.NewDir(t).Write(configFile, "bundles: [{path: knowledge, kind: wisk, specs: specs}]\nexclude: [knowledge/drafts/]\n").Write("knowledge/okf.schema.sql", faultyKeys)
	for slug, text := range map[string]string{"note": "", "attested-computation": "", "service": "", "incident": "", "runbook": ownerTable, "wikientry": ownerTable} {
		d.Write("specs/"+slug+".md", "# A type\n\n"+text)
	}
	for _, file := range faultyFiles {
		d.Write("knowledge/"+file.path, file.text)
	}
	return d
}

func TestFaultyBundle(t *testing.T) {
	own := ownErrors(faultyBundle(t))
	for _, file := range faultyFiles {
		if got := peerErrors(own, file.path); got != file.own || file.parser != "" && got == "" {
			t.Errorf("%s: want %q, got %q", file.path, file.own, got)
		}
	}
}

func TestFaultyBundleBesidePeers(t *testing.T) {
	d := faultyBundle(t)
	parser := okfParser(d, "--require-spec", "../specs/{slug}.md", "--normative-spec", "--relational-schema", "okf.schema.sql", "--exclude", "drafts/")
	lint := okflint(d)
	for _, file := range faultyFiles {
		if p, l := peerErrors(parser, file.path), peerErrors(lint, file.path); p != file.parser || l != file.lint {
			t.Errorf("%s: okf-parser gives %q and okflint %q, not %q and %q", file.path, p, l, file.parser, file.lint)
		}
	}
	if peerErrors(parser, "../specs/outage.md") != "OKF010" {
		t.Errorf("no OKF010 in %v", parser)
	}
}

func TestEveryErrorOfOKFParserIsOurs(t *testing.T) {
	const sound = "---\ntype: Note\ntitle: \"A b\"\nnames: [\"a\", 'b', c, {k: v}]\nmore:\n  n: [\"a b\", c d]\n  o:\n  - \"a b\"\n  - k: [a, \"b\"]\ntext: |\n  some\n---\n"
	slips := slices.Concat(strings.Fields(`: # &a *a ? - [ ] { } , " ' \ \/ \ud83d % @ | > --- ... ~`), []string{
		"\t", " ", ": ", "- ", "\n", "\n ", "\n  ", "\n   ", "\r\n", "\x00", "\x7f", "\xff", "\u0085", "\u00a0", "\u2028", "\ufeff", "\n---\n", "\n...\n", "\n<<: a\n", "\n1: a\n", "\n~: a\n", "\ntype: Note\n",
	})
	lines := []string{"# T", "# T", "# T", "#", "T\n===", "## 2026-01-02", "## 2026-01-01", "## 2026-02-30", "## `2026-01-02`", "2026-01-03\n---", "```", "", "> # Q", "    # code", "<h1>x</h1>", "##", "---\n---", "<!--"}
	values := []string{"a", "b", "c", "'a '", "''", "~", "1", "'1'", "01", "[a]", "[]", "{}"}
	random := rand.New(rand.NewPCG(6, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }

	d := linttest.NewDir(t).Write(configFile, "bundles: [{path: knowledge, kind: wisk}]\n")
	d.Write("knowledge/okf.schema.sql", `CREATE TABLE "P" (x TEXT UNIQUE, y TEXT, z TEXT, UNIQUE (y, z)); CREATE TABLE "C" (x TEXT REFERENCES "P"(x), y TEXT, z TEXT, FOREIGN KEY (y, z) REFERENCES "P"(y, z));`)
	texts := map[string]string{}
	for i := range 3000 {
		at := random.IntN(len(sound) - 1)
		texts[fmt.Sprintf("slips/%d.md", i)] = sound[:at] + pick(slips...) + sound[at+random.IntN(2):]
	}
	for i := range 500 {
		texts[fmt.Sprintf("reserved/%d/%s", i, pick("index.md", "log.md"))] = pick(lines...) + "\n" + pick(lines...) + "\n" + pick(lines...) + "\n"
		texts[fmt.Sprintf("keys/%d.md", i)] = typedRecord(map[bool]string{true: "P", false: "C"}[i < 10], "x: "+pick(values...), "y: "+pick(values...), "z: "+pick(values...))
	}
	for path, text := range texts {
		d.Write("knowledge/"+path, text)
	}
	erring := func(findings []peerFinding) map[string]string {
		messages := map[string]string{}
		for _, f := range findings {
			if f.Severity == "error" {
				messages[f.Path] = cmp.Or(messages[f.Path], f.Message)
			}
		}
		return messages
	}
	theirs, ours := erring(okfParser(d, "--relational-schema", "okf.schema.sql")), erring(ownErrors(d))
	for path, text := range texts {
		// Only YAML that the two libraries read differently may be ours alone.
		mayBeStricter := strings.HasPrefix(path, "slips/") && !strings.HasPrefix(ours[path], "Wisk's parser refuses")
		if theirs[path] != "" && ours[path] == "" || ours[path] != "" && theirs[path] == "" && !mayBeStricter {
			t.Errorf("%s %q\nokf-parser: %s\nwisk-lint: %s", path, text, theirs[path], ours[path])
		}
	}
	t.Logf("%d files: okf-parser refuses %d, wisk-lint %d", len(texts), len(theirs), len(ours))
}

package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func note(body string) string { return "---\ntype: Note\n---\n" + body + "\n" }

func TestAFloodIsFoldedAndItsCureWorks(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t).Write("kb/index.md", okfIndex).Write("kb/odd.md", note("[a](#alone)"))
	for i := range 200 {
		d.Write(fmt.Sprintf("kb/inbox/%d/%d.md", i%7, i), "An import, with [a link](nowhere.md).\n")
		d.Write(fmt.Sprintf("kb/notes/%d.md", i), note("[a](../glossary.md)"))
	}
	text := d.Expect(1, "", "link/anchor", "... and 397 more", "... and 197 more").Stdout
	lines := strings.Split(text, "\n")
	lastScreen := strings.Join(lines[len(lines)-20:], "\n")
	for _, want := range []string{"--format concise", "add the line `/inbox/` to kb/.okfignore", "200 links to kb/glossary.md"} {
		if !strings.Contains(lastScreen, want) || len(lines) > 60 {
			t.Fatalf("want %q at the end of a short text, got:\n%s", want, text)
		}
	}

	concise := d.Expect(1, "--format concise", "kb/odd.md:4:5: warning[link/anchor]: odd.md has no").Stdout
	if lines, findings := strings.Count(concise, "\n"), len(d.Check()); findings != 601 || lines != findings+1 {
		t.Errorf("%d lines for %d findings", lines, findings)
	}
	d.Write("kb/.okfignore", "/inbox/\n").Write("kb/glossary.md", note("")).Want("link/anchor")
}

func TestAnAgentIsNeverToldToExcludeAWiskFolder(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	for i := range 30 {
		addBadNote(d, fmt.Sprint("imports/", i))
	}
	if output := d.Expect(1, "", "30 files without a type"); output.Has(".okfignore") {
		t.Error(output)
	}
}

func TestShowSuppressed(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t).Write("kb/index.md", okfIndex)
	d.Write("kb/a.md", note("[a](old.md)\r\n\r\n<!-- wisk-lint: ignore-next-line link/broken -->\r\n[b](soon.md)"))
	d.Expect(0, "baseline", "Accepted 1 finding")
	for _, format := range []string{"text", "concise"} {
		d.Expect(0, "--show-suppressed --format "+format, "(2 suppressed)",
			`kb/a.md:7:5: suppressed[link/broken]: the link to "soon.md" names nothing (by a comment)`,
			`kb/a.md:4:5: suppressed[link/broken]: the link to "old.md" names nothing (by the baseline)`)
	}
	d.Expect(0, "--show-suppressed --format json", `"suppressed_findings"`, `"by": "comment"`, `"line": 7`)
	if output := d.Expect(0, "--format json"); output.Has("soon.md") {
		t.Error(output)
	}
}

func TestALinkToWhatGitIgnoresIsTheSameInEveryMode(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t).Write("kb/index.md", okfIndex).Write(".gitignore", "*.log\n/out/\n")
	d.Commit()
	d.Write("kb/run.log", "").Write("out/a.txt", "").Write("logs/a.log", "")
	d.Write("kb/a.md", note("[a](run.log) [b](../out/a.txt) [c](../logs)")).Stage()
	want := fmt.Sprint(d.Want("link/broken link/broken link/broken", "--staged"))
	onDisk := d.Check()
	d.Commit()
	for _, findings := range []linttest.Findings{onDisk, d.Check("--commit", "HEAD"), d.Check("--base", "HEAD~"), d.Clone().Check()} {
		if fmt.Sprint(findings) != want {
			t.Errorf("want:\n%s\ngot:\n%s", want, findings)
		}
	}
}

func TestASpaceInADestinationIsEncoded(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t).Write("kb/index.md", okfIndex).Write("kb/my notes.md", note("# Top\n[a](my notes.md#top)"))
	d.Want("link/malformed")
	d.Want("", "--fix")
	if fixed := d.Read("kb/my notes.md"); !strings.Contains(fixed, "[a](my%20notes.md#top)") {
		t.Error(fixed)
	}
}

// Text alone does not locate what it folds away. Beside JSON, all is located.
func TestTextIsTheSameBesideAnotherFormat(t *testing.T) {
	t.Parallel()
	faults := []string{
		"[a](gone.md)", "[b](../index)", "[c](#nowhere)", "[d](/other/0.md)", "[[nothing]]", "[e] (f.md)", "[g](Gone.md#h)", "",
	}
	fronts := []string{"type: Note", "type: Note\nresource: ./gone.md", "type: Note\nstatus: odd", "title: No type"}
	for seed := range uint64(8) {
		random, d := linttest.Random(seed), linttest.NewRepository(t).Write("kb/index.md", okfIndex)
		for i := range 60 + random.IntN(40) {
			text := "---\n" + fronts[random.IntN(len(fronts))] + "\n---\n"
			for range random.IntN(5) {
				text += faults[random.IntN(len(faults))] + "\n\n"
			}
			d.Write(fmt.Sprintf("kb/%d/%d.md", i%3, i), text)
		}
		for _, mode := range []string{"", "--staged"} {
			alone := d.Stage().Expect(1, mode, "more like that one").Stdout
			if beside := d.Expect(1, mode+" --format json=.git/out.json").Stdout; alone != beside {
				t.Fatalf("seed %d: alone:\n%s\nbeside JSON:\n%s", seed, alone, beside)
			}
		}
	}
}

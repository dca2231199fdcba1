package bundle_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var referencesByKind = map[bundle.ClaimKind][]string{
	bundle.FileClaim: {
		"api/a.py", "./other/a.py", "api/a.py:12", "api/a.py:12-30", "api/a.py#L3", "api/a.py::Test::case[1]",
		`api\a.py`, "`api/a.py`", "tests/new.py", "other/a.py:3", "README.md", "ação.md", "Makefile:3",
		".wisk/knowledge/skills/index.md", ".wisk/knowledge/experiences/handoffs/handoff-pr-1.md",
	},
	bundle.FolderClaim: {"api/orders/", "tests/"},
	bundle.RecordClaim: {
		"wiki/dates", "handoffs/zones", "runs/20260105T090000Z-import", "run-executions/20260105t090000z-import/1",
	},
	bundle.NoClaim: {
		"", "n/a", "n/a (none exist)", "api/a.py (+ b.py)", "pytest api/a.py", "api/a.py,api/b.py", "commit 1a2b3c",
		"https://example.com/a.py", "example.com/a/b.py", "localhost:8080/a.js", "git@example.com:a/b.git",
		"api/*.py", "api/{a,b}.py", "api/<name>.py", "$HOME/a.py", "api/.../a.py", "./api/...",
		"owner/repo", "owner/repo#12", "owner/repo@v1", "vercel/next.js", "owner/repo/src/a.py", "owner/repo/",
		"origin/main", "api/fix-dates", "api/v1.2", "HEAD:api/a.py", "api/orders.Export", "1.2.3", "Node.js", "docs.rs",
		"/tmp/a.log", `C:\logs\a.txt`, "~/.config/a.ini", "../other/a.py", "runs/123456789", "run-specs/newer",
		"build/report.xml", "api/a.csv", ".git/config.txt",
		".wisk/manifest.json", ".wisk/specs/looprun.md", ".wisk/knowledge/system/canonical/run-specs/wiki.md",
		".wisk/knowledge/wiki/", ".wisk/knowledge/experiences/runs/", "experiences/handoffs", "skills/active/",
	},
}

func TestWhatIsAClaim(t *testing.T) {
	texts := map[string]string{".gitignore": "build/\n", "api/.gitignore": "*.csv\n", "Makefile": ""}
	files := source.Empty().Overlay(texts)
	b := bundle.New(bundle.Parts{Context: &bundle.Context{Root: ".wisk/knowledge"}, Files: bundle.NewTree(files)})
	for want, references := range referencesByKind {
		for _, reference := range references {
			if got := b.ClaimOf(reference).Kind; got != want {
				t.Errorf("%q is of kind %d, want %d", reference, got, want)
			}
		}
	}
}

func TestLinesOfMentions(t *testing.T) {
	lines := map[string]int{
		"a.py:12": 12, "a.py:12:5": 12, "a.py#L12-L30": 12, "a.py:12,40": 12,
		"a.md#12-factors": 0, "a.pdf#3": 0, "a.csv:2026-01-05": 0, "a.py::test_12": 0,
	}
	for mention, want := range lines {
		if _, got := bundle.SplitMention(mention); got != want {
			t.Errorf("%q names line %d, want %d", mention, got, want)
		}
	}
}

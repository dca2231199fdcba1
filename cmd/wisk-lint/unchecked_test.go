package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestTheIndexDecidesWhatIsASubmodule(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "kb/index.md=v kb/part/a.md=u")
	d.Write(".gitmodules", "[submodule \"part\"]\n\tpath = kb/part\n\turl = ../part\n")
	head := d.Commit()
	d.Want("okf/frontmatter")

	// A submodule that is not checked out is an empty folder, whether or not .gitmodules names it.
	d.Git("rm", "-r", "--quiet", "kb/part", ".gitmodules")
	d.Git("update-index", "--add", "--cacheinfo", "160000,"+head+",kb/part")
	d.Write("kb/part/x", "").Remove("kb/part/x").Write("kb/b.md", record("type: Note")+"[a](part/a.md)\n")
	d.Want("")
}

func TestNULIsAnOrdinaryValue(t *testing.T) {
	t.Parallel()
	linttest.Example(t).Set(firstOutcome, `result_state: "\0"`).Want("run/result-state")
	linttest.Example(t).Set(wikiFile, `evidence: ["\0"]`).Want("lineage/unresolved")
}

func TestTheBodyOfAFaultyDocumentIsChecked(t *testing.T) {
	t.Parallel()
	const body = "# A\n\n[a](#none) [b](gone.md) [c](#a)\n"
	d := layOut(linttest.NewRepository(t), "kb/index.md=v")
	d.Write("kb/a.md", record("title: A")+body).Want("link/anchor link/broken okf/type")
	d.Write("kb/a.md", body).Want("link/anchor link/broken okf/frontmatter")
	d.Write("kb/a.md", record("type: [")+"[b](gone.md)\n").Want("link/broken okf/frontmatter")
}

func TestASchemaForNoTypeIsUnused(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "kb/index.md=v kb/a.md other/index.md=v").Write("s.json", "{}")
	d.Write("other/a.md", record("type: Plot")).Commit()
	d.Write(configFile, "schemas: {Notes: s.json, Plot: s.json}").Stage()
	for _, arguments := range [][]string{nil, {"kb"}, {"--staged"}} {
		if finding := d.Want("config/unused", arguments...)[0]; finding.Help != `did you mean "Note"?` || finding.Column != 11 {
			t.Errorf("got %s", finding)
		}
	}
}

func TestRenamedFilesKeepTheirOldFindings(t *testing.T) {
	t.Parallel()
	const count = 400
	d := layOut(linttest.NewRepository(t), "kb/index.md=v")
	text := func(i int) string {
		return fmt.Sprintf("---\ntitle: Plot %d\n---\n# Plot %[1]d\n\nIt has %[1]d trees.\n\nIt is dry.\n", i)
	}
	for i := range count {
		d.Write(fmt.Sprintf("kb/a%04d.md", i), text(i))
	}
	d.Commit()
	d.Expect(0, "baseline")
	d.Move(baselineFile, ".git/baseline").Remove("kb/a*.md")
	for i := range count {
		d.Write(fmt.Sprintf("kb/b%04d.md", i*263%count), text(i)+strings.Repeat("\nIt was sown.\n", i%2))
	}
	d.Stage().Want("", "--staged")
	d.Move(".git/baseline", baselineFile).Want("")
}

func TestALargeBaselineIsRead(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "kb/index.md=v kb/a.md=u")
	d.Expect(0, "baseline")
	d.Replace(baselineFile, `"message":"`, `"message":"`+strings.Repeat("x", 17<<20)).Want("")
	d.Commit()
	d.Remove(baselineFile).Want("", "--staged", "--all")
}

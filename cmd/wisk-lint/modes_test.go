package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const brokenLink = "---\ntype: Note\n---\nSee [this](gone.md).\n"

func TestAChangeReportsWhatItCausesInAnyFileAndNothingOld(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Write("knowledge/old.md", brokenLink).Commit()
	d.Git("checkout", "--quiet", "-b", "topic")
	d.Replace(wikiFile, "## Offsets", "## Zones").Stage()
	if findings := d.Want("link/anchor", "--staged"); findings[0].Path != skillFile {
		t.Errorf("the finding should be in the untouched skill: %v", findings)
	}
	d.Want("link/anchor link/broken", "--staged", "--all")
	d.Want("link/anchor", "--base", "main")
	d.Want("", "--base", "main", "--head", "HEAD")
	d.Commit()
	d.Want("", "--staged")
	d.Want("link/anchor", "--commit", "HEAD")
	d.Want("link/broken", "--commit", "HEAD~1")
	d.Want("", "--commit", "HEAD~2")

	d.Git("checkout", "--quiet", "main")
	d.Write("knowledge/later.md", "no frontmatter").Commit()
	d.Want("link/anchor", "--base", "main", "--head", "topic")
}

func TestAnOldFindingStaysOld(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Write("knowledge/old.md", brokenLink+"\nSome\nmore\nlines.\n").Set(wikiFile, "status: Active").Commit()
	d.Move("knowledge/old.md", "knowledge/renamed.md").Replace("knowledge/renamed.md", "See", "First this.\n\nSee")
	d.Replace(wikiFile, "---\n", "---\n# a comment\ntags: [a]\n").Stage().Want("", "--staged")
	d.Replace("knowledge/renamed.md", "Some", "[Again](gone.md)").Stage().Want("link/broken", "--staged")

	d.Git("reset", "--quiet", "--hard")
	d.Write("knowledge/copy.md", brokenLink).Stage().Want("link/broken", "--staged")
}

func TestANewReferenceToAMissingRecordIsNew(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Set(specFile, "parent_spec: gone").Commit()
	d.Write("knowledge/local/z.md", "---\ntype: RunSpec\nid: z\nparent_spec: gone\n---\n").Stage()
	if whole, staged := d.Want("ref/unresolved"), d.Want("ref/unresolved", "--staged"); len(whole[0].Related) != 1 || staged[0].Path != "knowledge/local/z.md" {
		t.Errorf("whole: %v\nstaged: %v", whole, staged)
	}
}

func TestStagedChecksTheBytesBeingCommitted(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Write("knowledge/a.md", "broken").Write("knowledge/b.md", brokenLink).Stage()
	d.Write("knowledge/a.md", "---\ntype: Note\n---\n").Write("knowledge/gone.md", "---\ntype: Note\n---\n")
	before := d.Read(".git/index") + d.Git("--no-optional-locks", "status", "--porcelain", "--ignored")
	d.Want("")
	d.Want("link/broken okf/frontmatter", "--staged")
	if after := d.Read(".git/index") + d.Git("--no-optional-locks", "status", "--porcelain", "--ignored"); after != before {
		t.Error("checking changed the index or the working tree")
	}
}

func TestGitHookSeesEveryWayToCommit(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Write(".git/hooks/pre-commit", "#!/bin/sh\nexec '"+linttest.Binary(t)+"' --staged\n").OK(os.Chmod(d.Join(".git/hooks/pre-commit"), 0o755))
	linked := linttest.NewDir(t)
	d.Git("worktree", "add", "--quiet", linked.Path)
	for _, tree := range []*linttest.Dir{d, linked} {
		tree.Set(wikiFile, "status: settled").Write("knowledge/wiki/index.md", "# Wiki\n").Git("add", "knowledge/wiki/index.md")
		for _, way := range []string{"--all", "wiki/dates.md"} {
			if output := tree.Sub("knowledge").Try("git", "commit", "--message=bad", way); output.Code == 0 || !output.Has(wikiFile+":5:9: error[schema/value]") {
				t.Errorf("git commit %s: %s", way, output)
			}
		}
		tree.Git("commit", "--message=only what is staged")
	}
}

func TestACommitOutsideTheBundle(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t)
	d.Write("src/main.go", "package main\n").Write("README.md", "# Use\n").Write("knowledge/a.md", "---\ntype: Note\n---\n[a](../src/main.go) [b](../README.md#use) [c](gone.md)\n").Commit()
	d.Write("src/main.go", "package other\n").Write("README.md", "# Use\n\nMore.\n").Stage().Want("", "--staged")
	d.Write("README.md", "# Usage\n").Stage().Want("link/anchor", "--staged")
	d.Remove("src").Stage().Want("link/anchor link/broken", "--staged")

	linttest.NewRepository(t).Write("main.go", "").Stage().Expect(0, "--staged")
}

func TestStagingAStricterSchemaFailsInEveryFormat(t *testing.T) {
	t.Parallel()
	d := linttest.Example(t).Write("knowledge/a.md", "---\ntype: Note\n---\n")
	d.Write(configFile, linttest.NoteSchema).Write("schemas/note.jsonschema", "{}").Commit()
	d.Want("", "--commit", "HEAD") // fills the cache
	d.Write("schemas/note.jsonschema", `{"required": ["owner"]}`).Stage()
	check := func() {
		d.Expect(1, "--staged", "Note has no owner")
		d.Expect(1, "--staged --format text --format sarif=.git/report.sarif", "Note has no owner")
	}
	check()
	d.WithoutCache(check)
}

func TestAddingALinksTargetOutsideTheBundle(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"--base=HEAD", "--staged", "--commit=HEAD"} {
		d := linttest.Example(t)
		d.Write("knowledge/a.md", "---\ntype: Note\n---\n[a](../new.md#nope)\n").Commit()
		d.Want("link/broken", "--commit", "HEAD") // fills the cache
		d.Write("new.md", "# New\n").Stage()
		if mode == "--commit=HEAD" {
			d.Commit()
		}
		d.Want("link/anchor", mode)
		d.WithoutCache(func() { d.Want("link/anchor", mode) })
	}
}

func TestCheckoutsThatDifferFromTheBlobs(t *testing.T) {
	t.Parallel()
	origin := linttest.Example(t)
	origin.Write("src/a.go", "").Set(wikiFile, "status: Active").Commit()
	for _, flags := range []string{"--config=core.autocrlf=true", "--sparse"} {
		d := origin.Clone(flags)
		d.Want("schema/value")
		d.Want("", "--base", "HEAD")
		d.Want("", "--staged")
	}
}

func TestWhatCannotBeReadNeverPasses(t *testing.T) {
	t.Parallel()
	object := func(d *linttest.Dir, name string) string {
		id := d.Git("rev-parse", name)
		return ".git/objects/" + id[:2] + "/" + id[2:]
	}
	edited := func() *linttest.Dir { return linttest.Example(t).Set(firstCheck, "result: other").Stage() }
	for _, name := range []string{"HEAD", "HEAD^{tree}", "HEAD:knowledge/runs", "HEAD:" + firstCheck, ":" + firstCheck} {
		d := edited()
		path := object(d, name)
		d.Remove(path).Expect(2, "--staged", "missing", "git fsck")
		d.Write(path, "garbage").Expect(2, "--staged", "damaged", "git fsck")
	}
	d := edited()
	swapped := d.Read(object(d, "HEAD:"+wikiFile))
	d.Remove(object(d, "HEAD:"+firstCheck)).Write(object(d, "HEAD:"+firstCheck), swapped).Expect(2, "--staged", "damaged")
	edited().Write(".git/refs/heads/main", "").Expect(2, "--staged", "damaged")
	d = edited()
	d.Write(".git/index", strings.Replace(d.Read(".git/index"), "import", "imp0rt", 1)).Expect(2, "--staged", "index")

	d = linttest.Example(t)
	d.Commit()
	d.Expect(2, "--base nowhere", `unknown revision "nowhere"`)
	d.Expect(2, "--base=", "unknown revision")
	d.Expect(2, "--commit HEAD~5", "no such parent")
	d.Expect(2, "--base=--output=written@{1}", "unknown revision")
	d.Expect(0, "--base HEAD@{1}")
	shallow := d.Clone("--depth=1")
	shallow.Expect(2, "--commit HEAD", "fetch-depth")
	shallow.Expect(2, "--base HEAD~1", "fetch-depth")
	shallow.Expect(2, "--base "+d.Git("rev-parse", "HEAD~1"), "fetch-depth")
	d.Git("checkout", "--quiet", "--orphan", "unrelated")
	d.Write("other", "").Commit()
	d.Expect(2, "--base main", "unrelated")
	linttest.NewDir(t).Expect(2, "--staged", "needs a git repository")
}

func TestWithoutTheGitProgram(t *testing.T) {
	t.Parallel()
	linttest.Example(t).Remove(handoffFile).Stage().With("PATH=").Expect(1, "--staged", "history/deleted")
	d := linttest.NewRepository(t, "--object-format=sha256").Write("knowledge/a.md", brokenLink)
	d.Commit()
	d.Want("link/broken", "--commit", "HEAD")
	d.With("PATH=").Expect(2, "--commit HEAD", "SHA-256", "install git")
}

func TestTheCacheNeverChangesTheOutput(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t)
	g := linttest.NewGenerator(d, 1).Records(200)
	d.Set(g.Paths[0], "status: none", "kind: other").Commit()
	g.AddRun()
	d.Remove(g.Paths[5]).Stage()
	check := func() string { return d.Run("--staged", "--all").String() }
	want := check()
	files, err := os.ReadDir(d.Join(".git/wisk-lint"))
	if err != nil || len(files) != 1 || !strings.Contains(want, "history/deleted") {
		t.Fatalf("want one cache file and findings, got %v, %v, %s", files, err, want)
	}
	path := ".git/wisk-lint/" + files[0].Name()
	whole := d.Read(path)
	for name, damage := range map[string]func(){
		"warm":      func() {},
		"cut short": func() { d.Write(path, whole[:len(whole)/2]) },
		"empty":     func() { d.Write(path, "") },
		"altered":   func() { d.Write(path, strings.ReplaceAll(whole, "achieved", "advanced")) },
		"shared": func() {
			other := d.Remove(path).Command(linttest.Binary(t), "--staged")
			d.OK(other.Start())
			t.Cleanup(func() { _ = other.Wait() })
		},
	} {
		if damage(); check() != want {
			t.Errorf("%s: got %s\nwant %s", name, check(), want)
		}
	}
	d.Write(configFile, "schemas: {RunGoal: goal.json}").Write("goal.json", `{"required": ["owner"]}`).Stage().Expect(1, "--staged", "RunGoal has no owner")
	d.Git("rm", "--quiet", "--force", configFile, "goal.json")
	if d.Remove(".git/wisk-lint").Write(".git/wisk-lint", "not a folder"); check() != want {
		t.Errorf("unwritable: got %s", check())
	}
}

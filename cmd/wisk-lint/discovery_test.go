package main_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const declaredIndex = "---\nokf_version: \"0.2\"\n---\n# Index\n"

// layOut writes files from a list of words. A word is a path, with a letter after "=" for a content of its own.
func layOut(d *linttest.Dir, words string) *linttest.Dir {
	contents := map[string]string{
		"":  record("type: Note") + "# A\n",
		"u": "# Untyped\n",
		"v": declaredIndex,
		"i": "# Index\n\n[a](a.md) [sub](sub/) [one](one/index.md)\n",
		"f": record("title: Root") + "# Index\n",
		"p": record("type: docs", "sidebar_position: 2"),
		"s": record("name: s", "description: A skill."),
	}
	for word := range strings.FieldsSeq(words) {
		path, content, _ := strings.Cut(word, "=")
		d.Write(path, contents[content])
	}
	return d
}

// bundlesOf returns the JSON result's bundles as "path:kind:files", or the exit code if nothing could be checked.
func bundlesOf(d *linttest.Dir, arguments string) string {
	output := d.Run(append(strings.Fields(arguments), "--format", "json")...)
	if output.Code == 2 {
		return "exit 2"
	}
	var result struct {
		Bundles []struct {
			Path, Kind string
			Files      int
		}
	}
	d.OK(json.Unmarshal([]byte(output.Stdout), &result))
	var names []string
	for _, b := range result.Bundles {
		names = append(names, fmt.Sprintf("%s:%s:%d", b.Path, b.Kind, b.Files))
	}
	return strings.Join(names, " ")
}

func TestBundlesThatPeopleHaveAreFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ files, want string }{
		"an index and a log":       {"content/index.md=u content/log.md=u content/a.md content/b.md=u content/c.md=u", "content:okf:5"},
		"an index that lists":      {"kb/index.md=i kb/a.md kb/README.md=u", "kb:okf:3"},
		"an index of folders":      {"kb/index.md=i kb/sub/index.md=i kb/sub/a.md", "kb:okf:3"},
		"a folder named okf":       {".okf/a.md .okf/sub/index.md=i .okf/sub/a.md docs/a.md=u", ".okf:okf:3"},
		"a project named okf":      {"okf/SPEC.md=u okf/all/one/index.md=i okf/all/one/a.md", "okf/all/one:okf:2"},
		"a folder of bundles":      {"all/index.md=i all/one/index.md=v all/one/a.md all/two/index.md=f all/two/log.md=u all/two/a.md", "all/one:okf:2 all/two:okf:3"},
		"knowledge of bundles":     {"knowledge/one/index.md=v knowledge/one/a.md knowledge/two/index.md=v", "knowledge/one:okf:2 knowledge/two:okf:1"},
		"marked and unmarked":      {"okf/one/index.md=v okf/one/a.md okf/two/index.md=i okf/two/a.md", "okf/one:okf:2 okf/two:okf:2"},
		"the whole repository":     {"index.md=i a.md .drafts/b.md .github/bug.md=u", ".:okf:3"},
		"beside fixtures":          {"kb/index.md=v tests/a/index.md=v lib/template/.okf/index.md=v spec/fixtures/index.md=v", "kb:okf:1"},
		"beside a website":         {"mkdocs.yml=u docs/index.md=i docs/a.md kb/index.md=i kb/a.md", "kb:okf:2"},
		"Wisk's, however empty":    {".wisk/knowledge/a.md", ".wisk/knowledge:wisk:1"},
		"only skills":              {"skills/s/SKILL.md=s skills/s/a.md skills/s/b.md notes/a.md notes/b.md=u", ""},
		"a skill with its bundle":  {"s/SKILL.md=s s/references/index.md=v s/references/a.md", "s/references:okf:2"},
		"a Docusaurus site":        {"site/docusaurus.config.ts=u site/docs/index.md=i site/docs/a.md", "none"},
		"a Hugo site":              {"config.toml=u content/en/index.md=i content/en/a.md", "none"},
		"pages without their site": {"docs/index.md=i docs/a.md=p", "none"},
		"ordinary docs":            {"docs/index.md=i docs/a.md docs/b.md=u docs/c.md=u", "none"},
		"only fixtures":            {"testdata/kb/index.md=v testdata/kb/a.md", "none"},
		"an issue template":        {"README.md=u .github/ISSUE_TEMPLATE/bug.md", "none"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := layOut(linttest.NewRepository(t), c.files).Stage()
			whole, change := c.want, c.want
			if c.want == "none" {
				whole, change = "exit 2", ""
				d.Expect(0, "hook", "found no bundle")
			}
			for arguments, want := range map[string]string{"": whole, ".": whole, "--staged": change, "hook": change} {
				if got := bundlesOf(d, arguments); got != want {
					t.Errorf("wisk-lint %s: got %q, want %q", arguments, got, want)
				}
			}
		})
	}
}

func TestANamedFolderIsChecked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ files, path, want string }{
		{"tests/x/index.md=v tests/y/index.md=v", "tests", "tests/x:okf:1 tests/y:okf:1"},
		{"lib/fixtures/x/index.md=v lib/fixtures/y/index.md=v", "lib", "lib/fixtures/x:okf:1 lib/fixtures/y:okf:1"},
		{"hugo.toml=u content/a.md", "content", "content:okf:1"},
		{"all/README.md=u all/x/index.md=i all/x/a.md all/y/index.md=i all/y/a.md", "all", "all/x:okf:2 all/y:okf:2"},
		{"all/a.md all/x/index.md=v all/y/index.md=v", "all", "all:okf:1 all/x:okf:1 all/y:okf:1"},
		{"kb/b.md=u kb/x/index.md=i kb/x/a.md", "kb", "kb:okf:3"},
		{"kb/index.md=i kb/sub/index.md=i kb/sub/a.md", "kb/sub/a.md", "kb:okf:1"},
		{"okf/a.md okf/sub/a.md", "okf/sub", "okf:okf:1"},
		{"rfcs/a.md docs/a.md README.md=u", ".", ".:okf:3"},
		{"a.md topics/index.md=i topics/a.md", ".", ".:okf:3"},
	} {
		if got := bundlesOf(layOut(linttest.NewRepository(t), c.files), c.path); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.path, c.files, got, c.want)
		}
	}
}

func TestTypedDocumentsInNoBundleAreNoPass(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "README.md=u notes/x/a.md notes/y/b.md")
	d.Commit()
	d.Commit()
	for _, arguments := range []string{"", "--staged", "--base HEAD", "--commit HEAD", "hook"} {
		d.Expect(2, arguments, `bundles: ["notes"]`)
	}
	d.Write(configFile, `bundles: ["notes"]`).Stage().Expect(0, "--staged", "Bundle: notes (okf, 2 files).")
	d.Write(configFile, `exclude: ["notes"]`).Stage().Expect(0, "--staged", "found no bundle")
}

func TestManyBundlesAreCounted(t *testing.T) {
	t.Parallel()
	d := linttest.NewRepository(t)
	for i := range 9 {
		d.Write(fmt.Sprintf("all/%d/index.md", i), declaredIndex)
	}
	d.Expect(0, "", "9 bundles, which --format json lists.\nChecked 9 files")
}

func TestABundleOfTheOldSideStaysOne(t *testing.T) {
	t.Parallel()
	utf16 := "\xff\xfe" + strings.Join(strings.Split(declaredIndex, ""), "\x00") + "\x00"
	for index, want := range map[string]string{
		utf16:             "okf/frontmatter okf/frontmatter",
		"":                "okf/frontmatter okf/index",
		declaredIndex[4:]: "okf/frontmatter okf/index",
		"# Index\n":       "history/gate-loosened okf/frontmatter",
	} {
		d := layOut(linttest.NewRepository(t), "kb/index.md=v kb/a.md")
		d.Commit()
		d.Write("kb/index.md", index).Write("kb/b.md", "---\ntype: [\n---\n").Stage()
		d.Want(want, "--staged")
		d.Want(want, "--base", "HEAD")
		d.Commit()
		d.Want(want, "--commit", "HEAD")
	}
}

//go:build unix

package main_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const (
	plainNote  = "---\ntype: Note\n---\n# Note\n"
	plainSkill = "---\nname: dates\ndescription: Parses dates. Use when a date has to be read.\n---\n# Dates\n"
)

func wantCleanInEveryMode(d *linttest.Dir) {
	d.Helper()
	d.Want("")
	d.Want("", "--base", "HEAD")
	d.Want("", "--staged")
}

func TestFixKeepsTheLineEndsThatGitGaveAFile(t *testing.T) {
	t.Parallel()
	withCRLF := strings.NewReplacer("\n", "\r\n").Replace
	for _, c := range []struct{ setting, attributes string }{
		{"core.autocrlf true", ""},
		{"core.autocrlf input", ""},
		{"core.eol crlf", "* text=auto\n"},
		{"core.eol lf", "*.md text eol=crlf\n"},
	} {
		for _, command := range []string{"hook --fix", "--staged --fix", "--fix"} {
			d := smallBundle(t).Write(".gitattributes", c.attributes).Write("kb/a.md", withCRLF(misfenced))
			d.Git(strings.Fields("config " + c.setting)...)
			d.Stage().Run(strings.Fields(command)...)
			mustHold(d, "kb/a.md", withCRLF(wellFenced))
		}
	}
}

func TestASymlinkThatIsCheckedOutAsAFileIsStillOne(t *testing.T) {
	t.Parallel()
	origin := smallBundle(t).Write("kb/a.md", plainNote+"[l](latest.md)\n").Write("skills/dates/SKILL.md", plainSkill)
	origin.OK(os.Symlink("a.md", origin.Join("kb/latest.md")))
	origin.OK(os.MkdirAll(origin.Join(".claude/skills"), 0o777))
	origin.OK(os.Symlink("../../skills/dates", origin.Join(".claude/skills/dates")))
	origin.Commit()
	d := origin.Clone("--config=core.symlinks=false")
	wantCleanInEveryMode(d)
	d.Remove("skills").Want("skill/symlink")

	// Where git makes symlinks, a file in the place of one is a new document.
	origin.Remove("kb/latest.md").Write("kb/latest.md", "a.md").Want("okf/frontmatter")
}

func TestWhatIsAbsentWithGitsConsentIsNotDeleted(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--skip-worktree", "--assume-unchanged"} {
		d := linttest.Example(t).Write("docs/a.md", "# Setup\n")
		d.Write(wikiFile, d.Read(wikiFile)+"\n[a](../../docs/a.md#setup)\n").Commit()
		d.Git("update-index", flag, firstCheck, "docs/a.md")
		wantCleanInEveryMode(d.Remove(firstCheck, "docs"))
	}
}

func TestANameOnDiskIsTheOneThatGitTakesItFor(t *testing.T) {
	t.Parallel()
	for setting, spell := range map[string]func(string) string{
		"core.precomposeUnicode": strings.NewReplacer("é", "e\u0301").Replace,
		"core.ignoreCase":        strings.NewReplacer("caf", "CAF").Replace,
	} {
		d := smallBundle(t).Write("kb/a.md", plainNote+"[c](café/café.md#note)\n").Write("kb/café/café.md", plainNote)
		d.Commit()
		d.Git("config", setting, "true")
		moved := spell("kb/café/café.md")
		wantCleanInEveryMode(d.Remove("kb/café").Write(moved, plainNote))
		d.Write(moved, "---\ntitle: No type\n---\n# Note\n").Expect(1, "", "kb/café/café.md:")
	}
}

// withFilter gives all Markdown a filter that leaves a mark each time it runs.
func withFilter(d *linttest.Dir, clean string) *linttest.Dir {
	d.Git("config", "filter.vault.clean", "touch .git/ran; "+clean)
	d.Write(".gitattributes", "*.md filter=vault\n").Git("add", "--renormalize", ".")
	d.Commit()
	return d
}

func TestAFilterDoesNotLetHistoryBeRewrittenUnseen(t *testing.T) {
	t.Parallel()
	const loosened = "history/gate-loosened"
	filtered := func() *linttest.Dir {
		d := linttest.Example(t).Write(configFile, "exclude: [draft.md]\n")
		return withFilter(d, `printf '\000CRYPT\000'; base64`)
	}
	d := filtered()
	d.Want("", "--base", "HEAD")
	d.SetBody(firstCheck, "Rewritten.\n").Want(loosened, "--base", "HEAD")
	d.Expect(1, "--base HEAD", "1 published file that git stores through a filter", firstCheck)
	d.Expect(0, "--base HEAD --approved")
	d.Commit()
	d.Want(loosened, "--base", "HEAD~")

	d = filtered().Remove(firstCheck)
	d.Expect(1, "--base HEAD", loosened)
	d.Commit()
	d.Clone().Expect(1, "--commit HEAD", loosened)

	// The change takes the filter away, so that only the old side is unreadable.
	d = filtered().Remove(".gitattributes").SetBody(firstCheck, "Rewritten.\n")
	d.Git("add", "--renormalize", "--", "knowledge")
	d.Commit()
	d.Expect(1, "--commit HEAD", loosened)

	// What the help says works.
	d = filtered()
	d.OK(os.Chtimes(d.Join(firstCheck), time.Time{}, time.Now().Add(-time.Hour)))
	d.Expect(1, "--base HEAD", "run `git status`")
	d.Git("status")
	d.Want("", "--base", "HEAD")

	d = filtered().Write(".git/info/attributes", configFile+" filter=vault\n")
	d.Git("add", "--renormalize", ".")
	d.Commit()
	d.Want("", "--base", "HEAD")
	d.Write(configFile, "rules: {history/*: off}\n").Want(loosened, "--base", "HEAD")
}

func TestTakingAFilterAwayDoesNotFreeWhatItHid(t *testing.T) {
	t.Parallel()
	const clean, loosened = `printf '\000CRYPT\000'; base64`, "history/gate-loosened"
	withSecretConfig := func() *linttest.Dir {
		d := linttest.Example(t).Write(configFile, "approvers: [a]\n").Write(".gitattributes", configFile+" filter=vault\n")
		d.Git("config", "filter.vault.clean", clean)
		d.Commit()
		return d
	}
	d := withSecretConfig().Remove(".gitattributes", configFile)
	d.Commit()
	d.Expect(1, "--commit HEAD", loosened)

	// While the config is unchanged, the other settings are compared as ever.
	d = addBadNote(withSecretConfig(), "bad").Write("knowledge/.okfignore", "bad.md\n")
	d.Expect(1, "--base HEAD", loosened, ".okfignore")

	d = withFilter(linttest.Example(t), clean).Remove(".gitattributes").Write(".git/info/attributes", "*.md filter=vault\n")
	d.SetBody(firstCheck, "Rewritten.\n").Commit()
	d.Clone().Expect(1, "--commit HEAD", loosened)

	d = withFilter(linttest.Example(t), clean).Remove(".gitattributes", "knowledge")
	d.Commit()
	d.Expect(1, "--commit HEAD", loosened)
}

func TestOnlyPublishedRecordsBehindAFilterNeedApproval(t *testing.T) {
	t.Parallel()
	const note = "knowledge/notes.md"
	d := linttest.Example(t).Write(note, "# Caf\xe9, and no filter\n")
	d.Commit()
	d.Write(note, plainNote).Want("", "--base", "HEAD")

	d = linttest.Example(t).Clone().Write(".gitattributes", "notes.md filter=vault\n").Write(note, plainNote)
	d.Git("config", "filter.vault.clean", "base64")
	d.Commit()
	d.Remove(note).Stage().Want("", "--staged")

	d = withFilter(smallBundle(t).Write("kb/a.md", plainNote), "base64")
	d.Remove("kb/a.md").Want("", "--base", "HEAD")
}

func TestAFilterIsNamedAndNeverRun(t *testing.T) {
	t.Parallel()
	const named = `the filter "vault"`
	for _, clean := range []string{
		`printf '\000CRYPT\000'; base64`,
		`base64`,
		`echo version https://git-lfs.github.com/spec/v1; cksum`,
	} {
		d := withFilter(linttest.Example(t), clean)
		d.Set(wikiFile, "title: Another").Stage().Remove(".git/ran")
		d.Want("")
		d.Want("", "--base", "HEAD")
		d.Expect(0, "--base HEAD", "not compared")
		d.Want("okf/frontmatter", "--staged")
		d.Expect(1, "--staged", named)
		if _, err := os.Stat(d.Join(".git/ran")); err == nil {
			t.Error("the filter ran")
		}

		// A clone lacks the filter. Its bundle is known only by an index that cannot be read.
		locked := withFilter(smallBundle(t).Write("kb/a.md", plainNote), clean).Clone()
		locked.Expect(1, "", "kb/index.md", "kb/a.md", named)
		d.Clone().Expect(1, "--format concise", wikiFile, named)
	}
}

func TestABaselineFromBeforeFiltersWereKnownStillApplies(t *testing.T) {
	t.Parallel()
	for _, stored := range []string{"version https://git-lfs.github.com/spec/v1\n", "\x00CRYPT\x00\xff"} {
		d := smallBundle(t).Write("kb/a.md", stored)
		d.Expect(0, "baseline")
		d.Write(".gitattributes", "a.md filter=vault\n").Expect(0, "--show-suppressed", `the filter "vault"`)
	}
}

func TestAnEditBehindAFilterNeverPassesUnseen(t *testing.T) {
	t.Parallel()
	d := smallBundle(t).Write("kb/a.md", plainNote).Write("skills/dates/SKILL.md", plainSkill)
	withFilter(d.Write("site/index.md", "# Home\n").Write("site/a.md", "# No bundle\n"), "tr a-z n-za-m")
	d.Write("kb/a.md", plainNote+"More.\n").Write("skills/dates/SKILL.md", plainSkill+"More.\n").Stage()
	d.Want("", "--base", "HEAD")
	d.Want("okf/frontmatter skill/frontmatter", "--staged")
	d.Expect(1, "--staged", `the filter "vault"`)
}

func TestAFilterThatLeavesTheTextReadableIsNotBlamed(t *testing.T) {
	t.Parallel()
	d := withFilter(smallBundle(t).Write("kb/a.md", plainNote+"Spaces  \n"), "sed 's/ *$//'")
	wantCleanInEveryMode(d)
	d.Write("kb/b.md", "# No frontmatter  \n").Stage().Expect(1, "--staged", "no frontmatter")
}

func TestSettingsBehindAFilterAreNotNew(t *testing.T) {
	t.Parallel()
	for path, text := range map[string]string{configFile: "exclude: [draft.md]\n", "kb/.okfignore": "draft.md\n"} {
		d := smallBundle(t).Write("kb/draft.md", "# Draft\n").Write(path, text)
		d.Write(".git/info/attributes", path+" filter=vault\n")
		withFilter(d, `printf '\000'; base64`).Want("", "--base", "HEAD")
		d.Want("", "--staged")
	}
}

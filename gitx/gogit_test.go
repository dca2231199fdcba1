package gitx_test

// Each test here shows a fault of go-git for which some code is written by hand.
// If one fails after an upgrade of go-git, that code may no longer be needed.

import (
	"os"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func goGitStorage(d dir) *filesystem.Storage {
	return filesystem.NewStorage(osfs.New(d.Join(".git")), cache.NewObjectLRUDefault())
}

func goGitCommit(d dir, revision string) (*object.Commit, error) {
	return object.GetCommit(goGitStorage(d), plumbing.NewHash(d.Git("rev-parse", revision)))
}

func TestGoGitRefusesSHA256Objects(t *testing.T) {
	d := initWith("--object-format=sha256")(t)
	for kind, revision := range map[plumbing.ObjectType]string{
		plumbing.CommitObject: "HEAD",
		plumbing.TagObject:    "v1",
		plumbing.TreeObject:   "HEAD^{tree}",
	} {
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(kind)
		_, err := encoded.Write([]byte(d.Try("git", "cat-file", kind.String(), revision).Stdout))
		d.OK(err)
		if _, err := object.DecodeObject(nil, encoded); err == nil {
			t.Errorf("go-git decodes a SHA-256 %s", kind)
		}
	}
}

func TestGoGitRefusesSplitAndSparseIndexes(t *testing.T) {
	for _, command := range []string{"update-index --split-index", "sparse-checkout set --sparse-index kb/a"} {
		if _, err := goGitStorage(plain(command)(t)).Index(); err == nil {
			t.Errorf("go-git reads the index after git %s", command)
		}
	}
}

func TestGoGitFindsNoMergeBaseInAShallowClone(t *testing.T) {
	d := cloned("--depth=2 --no-single-branch")(t)
	d.Git("merge-base", "HEAD", "side")
	head, err := goGitCommit(d, "HEAD")
	d.OK(err)
	side, err := goGitCommit(d, "side")
	d.OK(err)
	if _, err := head.MergeBase(side); err == nil {
		t.Error("go-git finds the merge base")
	}
}

func TestGoGitMissesTheObjectsOfARelativeAlternate(t *testing.T) {
	if _, err := goGitCommit(sharing(true)(t), "HEAD"); err == nil {
		t.Error("go-git finds the commit")
	}
}

func TestGoGitGivesTheStaleValueOfAnEmptiedRef(t *testing.T) {
	d := plain("pack-refs --all")(t)
	stale := d.Git("rev-parse", "main")
	d.Commit()
	d.Write(".git/refs/heads/main", "")
	ref, err := goGitStorage(d).Reference("refs/heads/main")
	if err != nil || ref.Hash().String() != stale {
		t.Errorf("go-git gives %v, %v", ref, err)
	}
	r, err := gitx.Open(d.Path, d.Path, os.Environ())
	d.OK(err)
	defer r.Close()
	if _, err := r.Resolve("main"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("want an error for the damaged ref, got %v", err)
	}
}

func TestGoGitMisreadsIgnorePatterns(t *testing.T) {
	d := linttest.NewRepository(t)
	for _, test := range []struct{ pattern, file string }{
		{"[!a].md", "a.md"},
		{"[!a].md", "b.md"},
		{"**/a/b.md", "a/a/b.md"},
		{"kb/**.md", "kb/a.md"},
		{"kb/**", "kb"},
	} {
		d.Write(".gitignore", test.pattern)
		want := d.Try("git", "check-ignore", test.file).Code == 0
		if source.ParsePatterns("", test.pattern).Ignores(test.file, false) != want {
			t.Errorf("%v: we differ from git, which says %t", test, want)
		}
		result := gitignore.ParsePattern(test.pattern, nil).Match(strings.Split(test.file, "/"), false)
		if isIgnored := result == gitignore.Exclude; isIgnored == want {
			t.Errorf("%v: go-git agrees with git", test)
		}
	}
}

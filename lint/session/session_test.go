package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/rules"
)

// twoBundles returns a repository whose one commit has no finding.
func twoBundles(t *testing.T) *linttest.Dir {
	d := linttest.NewRepository(t)
	for _, root := range []string{"one", "two"} {
		d.Write(root+"/index.md", stagetest.Index).Write(root+"/a.md", stagetest.Note("fit"))
	}
	d.Commit()
	return d
}

func open(d *linttest.Dir, given ...*lint.Rule) *session.Session {
	d.Helper()
	s, err := session.Open(session.Options{Dir: d.Path, Env: linttest.Environment(), Rules: given})
	d.OK(err)
	d.Cleanup(s.Close)
	return s
}

func want(t *testing.T, s *session.Session, mode session.Mode, summary string) {
	t.Helper()
	result, err := s.Check(t.Context(), session.Request{Mode: mode})
	stagetest.OK(t, err)
	stagetest.Equal(t, "findings", stagetest.Summary(result.Diagnostics), summary)
}

// spy returns a rule that notes the files and bundles that it sees, and a function that hands those over.
func spy() (rule *lint.Rule, takeSeen func() string) {
	var seen sync.Map
	rule = &lint.Rule{
		ID:       "test/spy",
		OnFile:   func(p *lint.FilePass) { seen.Store(p.Path, true) },
		OnBundle: func(p *lint.BundlePass) { seen.Store(p.Root, true) },
	}
	return rule, func() string {
		var paths []string
		for path := range seen.Range {
			paths = append(paths, path.(string))
		}
		seen.Clear()
		slices.Sort(paths)
		return strings.Join(paths, " ")
	}
}

func TestUnsavedFilesCountOnlyForTheWorkingTree(t *testing.T) {
	t.Parallel()
	d := twoBundles(t)
	s := open(d, stagetest.Forbid("bad"))
	d.OK(s.SetFile("one/a.md", stagetest.Note("bad")))
	d.OK(s.SetFile(d.Join("two/new/b.md"), stagetest.Note("bad")))
	want(t, s, session.WorkingTree{}, "one/a.md word/bad, two/new/b.md word/bad")
	want(t, s, session.Branch{Base: "HEAD"}, "one/a.md word/bad, two/new/b.md word/bad")
	want(t, s, session.Staged{}, "")
	s.ResetFile("one/a.md")
	want(t, s, session.WorkingTree{}, "two/new/b.md word/bad")
	stagetest.Equal(t, "changes on disk", d.Git("status", "--porcelain"), "")
	stagetest.Equal(t, "a file outside is refused", s.SetFile("../a.md", "") != nil, true)
}

func TestACancelledCheckGivesNoResultAndSpoilsNothing(t *testing.T) {
	t.Parallel()
	d := twoBundles(t).Write("two/a.md", stagetest.Note("bad"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := open(d, stagetest.Forbid("bad"), &lint.Rule{ID: "test/cancel", OnFile: func(*lint.FilePass) { cancel() }})
	for _, when := range []string{"during", "before"} {
		result, err := s.Check(ctx, session.Request{})
		if result != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled %s the check: got %v, %v", when, result, err)
		}
	}
	want(t, s, nil, "two/a.md word/bad")
}

func TestASecondCheckLooksOnlyAtWhatChanged(t *testing.T) {
	t.Parallel()
	d := twoBundles(t)
	rule, takeSeen := spy()
	s := open(d, rule, stagetest.Forbid("bad"))
	want(t, s, nil, "")
	stagetest.Equal(t, "at first", takeSeen(), "one one/a.md one/index.md two two/a.md two/index.md")
	d.Write("two/a.md", stagetest.Note("bad"))
	want(t, s, nil, "two/a.md word/bad")
	stagetest.Equal(t, "after an edit", takeSeen(), "two/a.md")
	d.Write("two/a.md", stagetest.Note("# bad"))
	want(t, s, nil, "two/a.md word/bad")
	stagetest.Equal(t, "after an edit that other files can see", takeSeen(), "two two/a.md")
	d.Write("README.md", "# Unrelated\n")
	want(t, s, nil, "two/a.md word/bad")
	stagetest.Equal(t, "after an edit outside", takeSeen(), "")
}

func TestABundleIsWisksOnlyWhileItHasARecordOfWisks(t *testing.T) {
	t.Parallel()
	d := twoBundles(t).Write("one/run.md", "---\ntype: LoopRun\nid: runs/a\n---\n")
	rule, takeSeen := spy()
	s := open(d, rule)
	want(t, s, nil, "")
	takeSeen()
	want(t, s, nil, "")
	stagetest.Equal(t, "in a second check", takeSeen(), "")

	d.Remove("one/run.md")
	bundles, err := s.Bundles(t.Context())
	d.OK(err)
	stagetest.Equal(t, "is Wisk's without the run", bundles[0].Wisk, false)
}

func TestAnEditThatKeepsTheSizeAndTheTimeIsSeen(t *testing.T) {
	t.Parallel()
	const path = "one/a.md"
	untracked := linttest.NewRepository(t).Write("one/index.md", stagetest.Index).Write(path, stagetest.Note("fit"))
	outsideGit := linttest.NewDir(t).Write("one/index.md", stagetest.Index).Write(path, stagetest.Note("fit"))
	dirs := []*linttest.Dir{twoBundles(t), untracked, outsideGit}
	time.Sleep(2100 * time.Millisecond) // a file has no stamp for two seconds
	for _, d := range dirs {
		info, err := os.Stat(d.Join(path))
		d.OK(err)
		s := open(d, stagetest.Forbid("bad"))
		want(t, s, nil, "")
		// The first edit is to a file with a stamp, and the second follows it at once.
		d.Write(path, stagetest.Note("bad")).OK(os.Chtimes(d.Join(path), info.ModTime(), info.ModTime()))
		want(t, s, nil, path+" word/bad")
		d.Write(path, stagetest.Note("fit")).OK(os.Chtimes(d.Join(path), info.ModTime(), info.ModTime()))
		want(t, s, nil, "")
	}
}

func TestFewerRulesLeaveNoCacheThatHidesErrors(t *testing.T) {
	t.Parallel()
	d := twoBundles(t).Write("one/a.md", stagetest.Note("bad"))
	for i := range 60 { // enough for the cache to be written
		d.Write(fmt.Sprintf("one/%d.md", i), stagetest.Note("fit"))
	}
	d.Commit()
	rule, takeSeen := spy()
	want(t, open(d, rule), nil, "")
	takeSeen()
	want(t, open(d, rule), nil, "")
	stagetest.Equal(t, "parsed in spite of the cache", strings.Contains(takeSeen(), "one/a.md"), false)
	want(t, open(d, rule, stagetest.Forbid("bad")), nil, "one/a.md word/bad")
}

func TestConcurrentUse(t *testing.T) {
	t.Parallel()
	d := twoBundles(t)
	s := open(d, stagetest.Forbid("bad"))
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			path := fmt.Sprintf("one/%d.md", i)
			setErr := s.SetFile(path, stagetest.Note("bad"))
			_, stagedErr := s.Check(t.Context(), session.Request{Mode: session.Staged{}})
			result, err := s.Check(t.Context(), session.Request{})
			s.ResetFile(path)
			err = errors.Join(setErr, stagedErr, err)
			if err != nil || !strings.Contains(stagetest.Summary(result.Diagnostics), path) {
				t.Errorf("want a finding in %s, got %v, %v", path, result, err)
			}
		})
	}
	group.Wait()
	want(t, s, nil, "")
}

func TestAFindingMovesWithAnEditThatKeepsTheFacts(t *testing.T) {
	t.Parallel()
	const front, link = "---\ntype: Note\n---\n", "[a](gone.md)\n"
	d := linttest.NewRepository(t).Write("kb/index.md", "---\nokf_version: \"0.2\"\n---\n# Notes\n")
	s := open(d.Write("kb/a.md", front+link), rules.All()...)
	for added := range 3 {
		d.OK(s.SetFile("kb/a.md", front+strings.Repeat("A line of prose.\n", added)+link))
		result, err := s.Check(t.Context(), session.Request{Mode: session.Edits{}})
		d.OK(err)
		stagetest.Equal(t, "line", result.Diagnostics[0].Start.Line, 4+added)
	}
}

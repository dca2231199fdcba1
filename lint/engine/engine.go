// Package engine runs the rules over the sides of a check, and tells new findings from old ones.
package engine

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/cache"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Request is one check.
type Request struct {
	Sides *source.Sides
	Rules lint.Rules
	// Paths narrow the report. DefaultRoots are the bundles to check if neither Paths nor the config names any.
	Paths, DefaultRoots []string
	// All reports old findings too. WantWhole and WantEvents ask for those parts of the result.
	All, WantWhole, WantEvents bool
	// WithoutBaseline reports the findings that the baseline accepts.
	WithoutBaseline bool
	// MayBeEmpty lets a whole check of a repository without knowledge pass.
	MayBeEmpty bool
	Cache      cache.Cache
	Now        time.Time
	Progress   *Progress
}

// Progress counts documents, for another goroutine to show.
type Progress struct{ Done, Total atomic.Int64 }

// Outcome is a result, with what the commands that write files need beside it.
type Outcome struct {
	lint.Result
	// Findings are the reported findings, before those with one cause are folded together.
	Findings []lint.Finding
	Baseline *baseline.Baseline
	// Unneeded are the entries of the baseline that accept nothing any more.
	Unneeded []baseline.Entry
	// Covers reports whether a path lies in what was checked.
	Covers func(path string) bool
	// texts holds the checked bytes of each file that has a fix.
	texts map[string]string
}

// check is the state of one Run.
type check struct {
	Request
	// current is the new side. guard is the same files under settings no looser than the old side's.
	current, guard *side
	fileRules      lint.Rules
	touchesBundles func() bool

	mu sync.Mutex
	// first holds the first load of a bundle in each context. Later loads share its unchanged records.
	first    map[string]*loaded
	err      error
	oldSides sync.Map // snapshot to *side
	// installed holds the managed records on disk, by bundle. They are the same for every side.
	installed sync.Map
	// background is the loading ahead, and the writing of the cache.
	background sync.WaitGroup
}

func newCheck(request Request) (*check, error) {
	c := &check{Request: request, first: map[string]*loaded{}}
	c.Progress = cmp.Or(c.Progress, &Progress{})
	c.fileRules, c.touchesBundles = ofKind[lint.OnFile](c.Rules), sync.OnceValue(c.findTouched)
	var err error
	if c.current, err = c.newSide(c.Sides.New); err != nil {
		return nil, cmp.Or(c.Sides.Err(), c.unmergedError(), err)
	}
	c.keepOldBundles()
	c.startLoading()
	c.guard = c.guardSide()
	if err := cmp.Or(c.unmergedError(), c.missingError(), c.Sides.Err()); err != nil {
		return nil, c.finish(err)
	}
	return c, nil
}

// finish waits for the work in the background, and returns the first reason not to trust the result.
func (c *check) finish(err error) error {
	c.background.Wait()
	return cmp.Or(c.Sides.Err(), c.err, err)
}

// startLoading gets on with the bundles that have plainly changed, while the old side's trees are being inflated.
func (c *check) startLoading() {
	for i := 0; i < len(c.current.found.Roots) && len(c.Sides.Old) > 0; i++ {
		root := c.current.found.Roots[i]
		now, _ := c.Sides.New.Find(root)
		if was, _ := c.Sides.Old[0].Find(root); now.Hash == "" || now.Hash != was.Hash {
			c.background.Go(func() { c.current.bundle(root).Runs() })
			c.background.Go(func() { c.oldSide(c.Sides.Published) })
		}
	}
}

// Run checks. An error means that nothing can be said about the files.
func Run(request Request) (*Outcome, error) {
	c, err := newCheck(request)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Baseline: c.current.baseline, Covers: c.covers}
	outcome.IsChange = len(c.Sides.Old) > 0
	withBundles := c.touchesBundles()

	var history, ofBranch []lint.Finding
	var comparing sync.WaitGroup
	if outcome.IsChange {
		comparing.Go(func() { history, ofBranch = c.historyFindings(withBundles) })
	}
	standing := c.standing(withBundles)
	if comparing.Wait(); outcome.IsChange {
		standing = append(standing, c.gateFindings(ofBranch)...)
	}
	all := c.settle(c.current, slices.Concat(standing, history), c.Rules)
	reported := all.findings
	if outcome.IsChange && !c.All {
		reported = c.onlyNew(reported)
	}
	reported = slices.DeleteFunc(slices.Clone(reported), func(f tracked) bool { return !c.isRequested(f.Path) && !c.isOnDeclaration(&f.Finding) && (f.OldPath == "" || !c.covers(f.OldPath)) })
	for i := range reported {
		outcome.Findings = append(outcome.Findings, reported[i].Finding)
	}
	outcome.Diagnostics, outcome.texts = c.locate(withoutFallbacks(reported))
	if outcome.Whole = outcome.Diagnostics; c.WantWhole && len(reported) != len(all.findings) {
		outcome.Whole, _ = c.locate(withoutFallbacks(all.findings))
	}
	outcome.Suppressed, outcome.Files = all.suppressed, c.countFiles()
	outcome.Unneeded = slices.DeleteFunc(all.unusedEntries, func(entry baseline.Entry) bool { return !withBundles || !c.covers(entry.Path) })
	if count := len(outcome.Unneeded); count > 0 {
		outcome.Notices = []string{"no longer needed: " + lint.Count(count, "finding") + " in " + baseline.FileName + "; run `wisk-lint baseline --prune`"}
	}
	outcome.Bundles = c.checkedBundles()
	if len(outcome.Bundles) == 0 && outcome.Files == 0 {
		outcome.Notices = append(outcome.Notices, "found no bundle and no skill, so there is nothing to check")
	}
	if c.WantEvents && outcome.IsChange && withBundles {
		outcome.Events = c.events()
	}
	return outcome, c.finish(c.emptyError())
}

// Bundles loads the bundles of the new side, without running the rules that look across files.
func Bundles(request Request) ([]*bundle.Bundle, error) {
	c, err := newCheck(request)
	if err != nil {
		return nil, err
	}
	var bundles []*bundle.Bundle
	for _, root := range c.current.found.Roots {
		bundles = append(bundles, c.current.bundle(root).Bundle)
	}
	if !slices.ContainsFunc(bundles, func(b *bundle.Bundle) bool { return len(b.Records) > 0 }) {
		return nil, c.finish(errors.New("found no bundle here; name its folder, as in `./knowledge`"))
	}
	return bundles, c.finish(nil)
}

func (c *check) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = cmp.Or(c.err, err)
}

// standing returns the findings of the new side on its own.
func (c *check) standing(withBundles bool) []lint.Finding {
	findings := c.repositoryFindings(c.current, c.Rules, nil)
	if !withBundles {
		return findings
	}
	if c.guard == c.current {
		return append(findings, c.bundleFindings(c.current, c.Rules)...)
	}
	guarded := slices.DeleteFunc(slices.Clone(c.Rules), func(rule *lint.Rule) bool { return !rule.Guarded() })
	others := slices.DeleteFunc(slices.Clone(c.Rules), (*lint.Rule).Guarded)
	return slices.Concat(findings, c.bundleFindings(c.current, others), c.bundleFindings(c.guard, guarded))
}

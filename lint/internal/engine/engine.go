// Package engine takes the sides of a check through the stages: load, analyse, settle, compare, gate, approve,
// locate.
//
// Each stage is a package of functions from values to values, and none calls another back. This package only decides
// which values are needed, and hands them on. Check, below, is the whole plan.
package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/analyse"
	"github.com/wisk-lint/wisk-lint/lint/internal/approve"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/internal/flood"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/locate"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Request is one check.
type Request struct {
	Sides *source.Sides
	Rules lint.Rules
	Scope load.Scope
	Now   time.Time
	// All reports old findings too. WantWhole, WantReview and WantHidden ask for those parts of the result.
	All, WantWhole, WantReview, WantHidden bool
	// FoldsFloods is session.Request.FoldsFloods.
	FoldsFloods bool
	// WithoutBaseline reports the findings that the baseline accepts.
	WithoutBaseline bool
	// MayBeEmpty lets a whole check of a repository without knowledge pass.
	MayBeEmpty bool
	Approval   approve.Claim

	// Cache, Memory and Preload only save work. Preload and Progress may be nil.
	Cache    cache.Cache
	Memory   Memory
	Preload  *Preload
	Progress *lint.Progress
	// Unchanged, if set, reports the files of a whole check that are sure to be as the check of Memory had them.
	Unchanged func(path string) bool
	// IsLast may be set for a whole check whose Memory is not wanted. That is then left empty.
	IsLast bool
	// FixOnly, if set, is the one file that Fix repairs.
	FixOnly string

	// isOldSide passes over faulty settings, or the change that corrects them could never be made.
	isOldSide bool
	// isForFixing keeps the texts of the files that have fixes.
	isForFixing bool
}

// Memory is what one check leaves for the next with the same rules. The zero Memory is empty.
type Memory struct {
	sides []*load.Side
	// analyses are those of the new side's bundles, by root.
	analyses map[string]*analyse.Analysis
	// places are those of the reported findings, by path. They are kept only from one edit to the next.
	places map[string]locate.Places
}

// Side returns the side that was checked; nil for the zero Memory.
func (m Memory) Side() *load.Side {
	if len(m.sides) == 0 {
		return nil
	}
	return m.sides[0]
}

// Outcome is a result, with what the commands that write files need beside it.
type Outcome struct {
	lint.Result
	// Findings are the reported findings, before any is folded into another.
	Findings []settle.Finding
	// Unneeded are the entries of the baseline that accept nothing any more.
	Unneeded []baseline.Entry
	Memory   Memory
	// texts holds the checked bytes of each file that has a fix.
	texts map[string]string
	// commented and accepted are the findings that Suppressed counts.
	commented, accepted []settle.Finding
}

// check is a request, with what all its stages share.
type check struct {
	Request
	ctx    context.Context
	loader *load.Loader
	// background is the work that nothing waits for until the end, such as writing the cache.
	background sync.WaitGroup
}

func newCheck(ctx context.Context, request Request) *check {
	loader := &load.Loader{
		Rules:     request.Rules,
		Sides:     request.Sides,
		Cache:     request.Cache,
		Progress:  cmp.Or(request.Progress, &lint.Progress{}),
		Unchanged: request.Unchanged,
		ShowsAll:  !request.Sides.IsChange() && !request.isForFixing,
		IsLast:    request.IsLast,
	}
	return &check{Request: request, ctx: ctx, loader: loader}
}

// finish returns the first reason not to trust a result. A damaged store comes first, since it may cause the others.
func (c *check) finish(err error) error {
	c.background.Wait()
	return cmp.Or(c.Sides.Err(), err, c.ctx.Err())
}

// Check runs the rules. An error means that nothing can be said about the files.
func Check(ctx context.Context, request Request) (*Outcome, error) {
	c := newCheck(ctx, request)
	outcome, err := c.run()
	if err = c.finish(err); err != nil {
		return nil, err
	}
	return outcome, nil
}

func (c *check) run() (*Outcome, error) {
	sides, err := c.load()
	if err != nil {
		return nil, err
	}
	found, err := c.analyse(sides)
	if err != nil {
		return nil, err
	}
	if err := c.emptyError(sides, found); err != nil {
		return nil, err
	}

	settings := c.settings(sides.now, sides.earlier())
	settled := settings.Settle(found.findings)

	caused, err := c.caused(sides, settled.Shown)
	if err != nil {
		return nil, err
	}
	gate, err := c.gate(sides, found, settled)
	if err != nil {
		return nil, err
	}
	loosened := settings.Settle(gate).Shown
	isOutOfScope := func(f settle.Finding) bool { return !c.isRequested(f, sides.now) }
	reported := slices.DeleteFunc(merge(caused, loosened), isOutOfScope)

	outcome := c.describe(sides, found, settled)
	verdict := approve.Decide(c.Sides.Occasion, c.Approval, sides.earlier().Config.Approvers, reported)
	if verdict.Notice != "" {
		outcome.Notices = append(outcome.Notices, verdict.Notice)
	}
	outcome.Findings = reported
	if err := c.locate(outcome, sides.now, settled.Shown, loosened, verdict); err != nil {
		return nil, err
	}
	outcome.Floods = flood.Find(outcome.Diagnostics, sides.now)
	if c.WantHidden {
		outcome.Hidden, err = locate.Hidden(outcome.commented, outcome.accepted, c.Sides)
	}
	return outcome, err
}

func (c *check) settings(side *load.Side, earlier *load.Layout) settle.Settings {
	return settle.Settings{
		Side:            side,
		Earlier:         earlier,
		Doubt:           c.Sides.Doubt,
		ModeFlags:       c.Sides.Flags,
		WithoutBaseline: c.WithoutBaseline,
	}
}

// merge returns two sorted lists of findings as a new one.
func merge(some, more []settle.Finding) []settle.Finding {
	merged := slices.Concat(some, more)
	if len(more) > 0 {
		settle.Sort(merged)
	}
	return merged
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// sides are the loaded sides of a check.
type sides struct {
	now *load.Side
	// old is empty in a whole check.
	old   []oldSide
	reach *load.Reach
}

// oldSide is a side before the change, with what the change does to its bundles.
type oldSide struct {
	*load.Side
	changes []load.Change
	// strict is the new side under settings no looser than this side's. It is usually the new side itself.
	strict        *load.Side
	strictChanges []load.Change
}

// strict returns the side that the guarded rules look at.
func (s *sides) strict() *load.Side {
	if len(s.old) == 0 {
		return s.now
	}
	return s.old[0].strict
}

// earlier returns the settings that the guarded rules are held to, beside the new side's own.
func (s *sides) earlier() *load.Layout {
	if len(s.old) == 0 {
		return s.now.Layout
	}
	return s.old[0].Layout
}

// all returns the sides that a later one may share records with.
func (s *sides) all() []*load.Side {
	all := []*load.Side{s.now}
	for _, old := range s.old {
		all = append(all, old.Side)
	}
	return all
}

// load reads the new side, and then the others, which share its unchanged records.
func (c *check) load() (*sides, error) {
	layout, olds, err := c.survey()
	if err != nil {
		return nil, err
	}
	s := &sides{}
	s.reach, err = c.reach(layout, olds)
	if err != nil {
		return nil, err
	}
	s.now, err = c.loader.Load(c.ctx, layout, s.reach.Affected, c.Memory.sides...)
	if err != nil {
		return nil, err
	}
	c.saving.Go(func() { c.loader.Save(s.now) })

	for _, layout := range olds {
		old, err := c.loadOld(s, layout)
		if err != nil {
			return nil, err
		}
		s.old = append(s.old, old)
	}
	return s, nil
}

// survey returns the layouts of the new side and of the old ones. Only the new side's settings have to be sound.
func (c *check) survey() (now *load.Layout, olds []*load.Layout, err error) {
	snapshots := slices.Concat([]*source.Snapshot{c.Sides.New}, c.Sides.Old)
	layouts := parallel.Map(snapshots, c.layoutOf)
	now, olds = layouts[0], layouts[1:]
	for _, old := range olds {
		now = now.WithBundlesOf(old)
	}
	if c.isOldSide {
		return now, olds, nil
	}
	return now, olds, cmp.Or(c.unmergedError(now), now.Fault, c.missingError(now), c.Sides.Err())
}

func (c *check) layoutOf(files *source.Snapshot) *load.Layout {
	return load.Survey(files, c.Scope, c.Rules)
}

// reach plans the new side's bundles, and finds those that the change cannot affect.
func (c *check) reach(now *load.Layout, olds []*load.Layout) (*load.Reach, error) {
	plans := c.loader.Plans(now, nil)
	for _, plan := range plans {
		if plan.Fault != nil && !c.isOldSide {
			return nil, plan.Fault
		}
	}
	if len(olds) == 0 || !c.Sides.IsStored {
		return load.Everything(plans), nil
	}
	maySkip := len(olds) == 1 && !c.All && !c.WantWhole
	return c.loader.Reach(now, olds[0], plans, maySkip)
}

// loadBeside reads another side, without the bundles that the change cannot affect.
func (c *check) loadBeside(s *sides, layout *load.Layout) (*load.Side, error) {
	plans := c.loader.Plans(layout, s.reach.Skipped())
	return c.loader.Load(c.ctx, layout, plans, slices.Concat(s.all(), c.Memory.sides)...)
}

// sideOf returns the side of any snapshot of the check.
func (c *check) sideOf(s *sides, files *source.Snapshot) (*load.Side, error) {
	for _, old := range s.old {
		if old.Files == files {
			return old.Side, nil
		}
	}
	return c.loadBeside(s, c.layoutOf(files))
}

func (c *check) loadOld(s *sides, layout *load.Layout) (old oldSide, err error) {
	old.Side, err = c.loadBeside(s, layout)
	if err != nil {
		return old, err
	}
	old.changes, err = c.loader.Changes(c.ctx, old.Side, s.now)
	if err != nil {
		return old, err
	}
	old.strict, old.strictChanges = s.now, old.changes
	strict := s.now.NoLooserThan(layout)
	if strict == s.now.Layout {
		return old, nil
	}
	old.strict, err = c.loadBeside(s, strict)
	if err != nil {
		return old, err
	}
	old.strictChanges, err = c.loader.Changes(c.ctx, old.Side, old.strict)
	return old, err
}

// Bundles loads the bundles of the new side, without running the rules that look across files.
func Bundles(ctx context.Context, request Request) ([]*bundle.Bundle, error) {
	c := newCheck(ctx, request)
	sides, err := c.load()
	if err = c.finish(err); err != nil {
		return nil, err
	}
	var bundles []*bundle.Bundle
	records := 0
	for _, b := range sides.now.Bundles {
		bundles = append(bundles, b.Bundle)
		records += len(b.Records)
	}
	if records == 0 {
		return nil, fmt.Errorf("%w: found no bundle here; name its folder, as in `./knowledge`", ErrNothingToCheck)
	}
	return bundles, nil
}

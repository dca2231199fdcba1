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
	// others holds the further sides that history has needed.
	others map[*source.Snapshot]*load.Side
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
	layout, plans, olds := c.survey()
	if err := c.settingsError(layout, plans); err != nil {
		return nil, err
	}
	reach, err := c.reach(layout, plans, olds)
	s := &sides{reach: reach, others: map[*source.Snapshot]*load.Side{}}
	if err != nil {
		return nil, err
	}
	s.now, err = c.loader.Load(c.ctx, layout, s.reach.Affected, c.earlierSides(s.reach.Affected)...)
	if err != nil {
		return nil, err
	}
	c.background.Go(func() { c.loader.Save(s.now) })

	for _, layout := range olds {
		old, err := c.loadOld(s, layout)
		if err != nil {
			return nil, err
		}
		s.old = append(s.old, old)
	}
	return s, nil
}

// survey returns the layout of the new side with the plans of its bundles, and the layouts of the old sides.
func (c *check) survey() (now *load.Layout, plans []*load.Plan, olds []*load.Layout) {
	parallel.Do(
		func() { olds = parallel.Map(c.Sides.Old, c.layoutOf) },
		func() {
			now = c.layoutOf(c.Sides.New)
			plans = c.loader.Plans(now, nil)
			c.loadEdited(now, plans)
		},
	)
	widened := now
	for _, old := range olds {
		widened = widened.WithBundlesOf(old)
	}
	if widened != now {
		plans = c.loader.Plans(widened, nil)
	}
	return widened, plans, olds
}

// loadEdited starts on the bundles that a change is likely to affect, since listing an old side's folders is slow.
func (c *check) loadEdited(now *load.Layout, plans []*load.Plan) {
	if !c.Sides.IsChange() || now.Fault != nil {
		return
	}
	edited := slices.DeleteFunc(slices.Clone(plans), func(plan *load.Plan) bool {
		folder, _ := now.Files.Find(plan.Context.Root)
		was, _ := c.Sides.Old[0].Find(plan.Context.Root)
		// A bundle at the top of the repository has another hash after any change.
		return c.Sides.IsStored && (folder.Hash == was.Hash || plan.Context.Root == "")
	})
	if len(edited) > 0 && !slices.Contains(c.Sides.Old, c.Sides.Published) {
		c.background.Go(func() { c.layoutOf(c.Sides.Published) }) // history will need its folders
	}
	side, err := c.loader.Load(c.ctx, now, edited, c.earlierSides(edited)...)
	if err != nil {
		return // the real load gives it again
	}
	for _, b := range side.Bundles {
		c.background.Go(b.Prepare)
	}
}

// settingsError refuses a new side whose settings cannot be used. Those of an old side need not be sound.
func (c *check) settingsError(now *load.Layout, plans []*load.Plan) error {
	if c.isOldSide {
		return nil
	}
	err := cmp.Or(c.unmergedError(now), now.Fault, c.missingError(now), c.Sides.Err())
	for _, plan := range plans {
		err = cmp.Or(err, plan.Fault)
	}
	return err
}

func (c *check) layoutOf(files *source.Snapshot) *load.Layout {
	return load.Survey(files, c.Scope, c.Rules)
}

// reach finds the bundles that the change cannot affect.
func (c *check) reach(now *load.Layout, plans []*load.Plan, olds []*load.Layout) (*load.Reach, error) {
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

// sideOf returns the side of any snapshot of the check. It is not safe for concurrent use.
func (c *check) sideOf(s *sides, files *source.Snapshot) (*load.Side, error) {
	for _, old := range s.old {
		if old.Files == files {
			return old.Side, nil
		}
	}
	if side := s.others[files]; side != nil {
		return side, nil
	}
	side, err := c.loadBeside(s, c.layoutOf(files))
	s.others[files] = side
	return side, err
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

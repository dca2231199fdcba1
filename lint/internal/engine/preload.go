package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/internal/load"
)

// Preload is a side that is loaded in the background, only so that a later check finds its records.
// That check reports any error.
type Preload struct {
	cancel  context.CancelFunc
	loading sync.WaitGroup
	// side is nil if it could not be loaded.
	side *load.Side
}

// StartPreload starts on the new side of a request.
func StartPreload(request Request) *Preload {
	ctx, cancel := context.WithCancel(context.Background())
	p := &Preload{cancel: cancel}
	p.loading.Go(func() {
		c := newCheck(ctx, request)
		layout := c.layoutOf(c.Sides.New)
		side, err := c.loader.Load(ctx, layout, c.loader.Plans(layout, nil), c.Memory.sides...)
		if c.finish(err) == nil {
			p.side = side
		}
	})
	return p
}

// Stop returns once nothing more is read.
func (p *Preload) Stop() {
	p.cancel()
	p.loading.Wait()
}

// earlierSides returns those that may have the records of some plans.
// A change that affects no bundle does not wait for the preload.
func (c *check) earlierSides(plans []*load.Plan) []*load.Side {
	if c.Preload == nil || len(plans) == 0 {
		return c.Memory.sides
	}
	c.Preload.loading.Wait()
	if c.Preload.side == nil {
		return c.Memory.sides
	}
	return slices.Insert(slices.Clip(c.Memory.sides), 0, c.Preload.side)
}

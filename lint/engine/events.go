package engine

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// eventKinds maps a type and the status that a record reaches to the event that this is.
var eventKinds = map[[2]string]string{
	{bundle.LoopRun, "closed"}:          lint.RunClosed,
	{bundle.RunGoal, "achieved"}:        lint.GoalAchieved,
	{bundle.RunGoal, "carried_forward"}: lint.GoalCarried,
	{bundle.Handoff, "active"}:          lint.HandoffOpened,
	{bundle.Handoff, "archived"}:        lint.HandoffArchived,
}

func (c *check) events() []lint.Event {
	var events []lint.Event
	for _, change := range c.current.changesFrom(c.oldSide(c.Sides.Old[0])) {
		for _, pair := range change.Pairs {
			r := pair.New
			if r == nil || pair.Old != nil && pair.Old.Status() == r.Status() {
				continue
			}
			kind := eventKinds[[2]string{r.Type, r.Status()}]
			if kind == lint.HandoffArchived && pair.Old == nil {
				events = append(events, lint.Event{Kind: lint.HandoffOpened, ID: r.ID, Path: r.Path})
			}
			if kind != "" {
				events = append(events, lint.Event{Kind: kind, ID: r.ID, Path: r.Path})
			}
		}
	}
	slices.SortStableFunc(events, func(a, b lint.Event) int { return cmp.Compare(a.ID, b.ID) })
	return events
}

package compare

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
)

// milestone is a type, and a status that a record of it can reach.
type milestone struct{ recordType, status string }

var eventKinds = map[milestone]string{
	{bundle.LoopRun, "closed"}:          lint.RunClosed,
	{bundle.RunGoal, "achieved"}:        lint.GoalAchieved,
	{bundle.RunGoal, "carried_forward"}: lint.GoalCarried,
	{bundle.Handoff, "active"}:          lint.HandoffOpened,
	{bundle.Handoff, "archived"}:        lint.HandoffArchived,
}

// Events returns what some changes did to the agents' work, by id.
func Events(changes []load.Change) []lint.Event {
	var events []lint.Event
	for _, change := range changes {
		for _, pair := range change.Pairs {
			for _, kind := range kindsOf(pair) {
				events = append(events, lint.Event{Kind: kind, ID: pair.New.ID, Path: pair.New.Path})
			}
		}
	}
	slices.SortStableFunc(events, func(a, b lint.Event) int { return cmp.Compare(a.ID, b.ID) })
	return events
}

func kindsOf(pair bundle.Pair) []string {
	if pair.New == nil || pair.Old != nil && pair.Old.Status() == pair.New.Status() {
		return nil
	}
	kind, isEvent := eventKinds[milestone{pair.New.Type, pair.New.Status()}]
	switch {
	case !isEvent:
		return nil
	case kind == lint.HandoffArchived && pair.Old == nil:
		return []string{lint.HandoffOpened, kind}
	default:
		return []string{kind}
	}
}

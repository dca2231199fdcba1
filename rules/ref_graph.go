package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "ref/cross-run", Severity: lint.Error, MarksField: true,
	Summary: "A component cites a goal, evidence or check of another run.",
	Reason:  "A run would then take credit for what it did not do. The goals of a Handoff that the run resumed or continued are its own to cite.",
	OnWisk: func(p *lint.BundlePass) {
		for _, ref := range p.CrossRun() {
			run, other := p.RunOf(ref.From), p.RunOf(ref.Target)
			if run == nil || other == nil || run == other || !slices.Contains([]string{bundle.RunGoal, bundle.RunEvidence, bundle.RunCheck}, ref.Target.Type) || tookOver(p.Bundle, run, other, ref.Target) {
				continue
			}
			p.Report(lint.Finding{
				Place: lint.AtFact(ref.From, ref.Fact), Value: ref.Text,
				Message: fmt.Sprintf("%s names the %s %s of another run, %s", ref.Key, ref.Target.Type, quote(ref.Target.Name()), quote(other.ID)),
				Help:    "cite a record of this run; an earlier goal is taken over by resuming the Handoff that lists it",
				Related: []lint.Related{{Place: lint.At(ref.Target, "run"), Message: "it belongs to that run"}},
			})
		}
	},
})

func tookOver(b *bundle.Bundle, run, from *bundle.Run, goal *bundle.Record) bool {
	resumed := b.Follow(run.Record, "resumed_handoff")
	if goal.Type != bundle.RunGoal || run.Has("resumed_handoff") && (resumed == nil || resumed.Broken) || from.Unsure(bundle.Handoff) {
		return goal.Type == bundle.RunGoal // with the Handoff missing, that is the fault
	}
	return slices.ContainsFunc(append(slices.Clip(from.Handoffs), resumed), func(handoff *bundle.Record) bool {
		if handoff == nil || handoff != resumed && b.Follow(handoff, "continued_by_run") != run.Record {
			return false
		}
		return slices.ContainsFunc(b.References(handoff), func(ref bundle.Reference) bool { return ref.Key == "goals" && ref.Target == goal })
	})
}

var _ = register(lint.Rule{
	ID: "ref/run-list", Severity: lint.Warning, MarksField: true,
	Summary: "A run that Wisk 0.3 closed does not list one of its components.",
	Reason:  "Wisk 0.3 adds each component to the run as it writes it, so an unlisted one was added by hand or lost in a merge. Runs with `finished_at` are left alone: 0.4 does not keep the lists.",
	Fix:     "Adds the id to the list.",
	OnWisk: onClosedRuns(func(p *lint.BundlePass, run *bundle.Run) {
		lists := []string{"readings", "goals", "decisions", "evidence", "checks", "outcome"}
		if !run.Has("finished_at") && slices.ContainsFunc(lists, run.Has) {
			for _, key := range lists {
				reportUnlisted(p, run, key)
			}
		}
	}),
})

// unlisted returns the components that one of a run's lists omits.
func unlisted(b *bundle.Bundle, run *bundle.Run, key string) (parts []*bundle.Record) {
	const fewEnoughToScan = 32
	for _, part := range run.Components {
		if part.Definition.Traits.ListedIn == key && (len(run.Components) > fewEnoughToScan || !run.Holds(key, part.ID)) {
			parts = append(parts, part)
		}
	}
	if parts == nil || run.Faulty(key) {
		return nil
	}
	if key == "outcome" && b.RunOf(b.Follow(run.Record, key)) == run {
		return nil // a second outcome has its own finding
	}
	listed := map[string]bool{}
	for fact := range run.Each(key) {
		target := b.Resolve(run.Record, fact).Target
		if target == nil {
			return nil // a mistyped item, which has its own finding
		}
		listed[target.ID] = true
	}
	return slices.DeleteFunc(parts, func(part *bundle.Record) bool {
		wasListed := listed[part.ID]
		listed[part.ID] = true
		return wasListed
	})
}

func reportUnlisted(p *lint.BundlePass, run *bundle.Run, key string) {
	parts := unlisted(p.Bundle, run, key)
	var ids []string
	for _, part := range parts {
		ids = append(ids, part.ID)
	}
	// One edit adds them all: several at the same spot would each take a round of their own.
	var edits []source.Edit
	addAll := func(doc *document.Document) []source.Edit {
		switch list := doc.Front.Get(key); {
		case edits != nil:
		case key == "outcome":
			edits = doc.Set(key, document.Quote(ids[0]))
		case list.Is(document.List):
			edits = doc.InsertAfter(list, len(list.Items)-1, ids)
		default:
			edits = doc.Set(key, "["+quoteAll(ids, ", ")+"]")
		}
		return edits
	}
	for _, part := range parts {
		p.Report(lint.Finding{
			Place: lint.At(run.Record, key), Value: part.ID, Topic: lint.Topic{Path: part.Path}, Fix: addAll,
			Message: fmt.Sprintf("%s omits the run's %s %s", key, part.Type, quote(part.Name())), Help: "add " + quote(part.ID),
			Related: []lint.Related{{Place: lint.At(part, "run"), Message: "it names this run"}},
		})
	}
}

var _ = register(lint.Rule{
	ID: "ref/cycle", Severity: lint.Error, MarksField: true,
	Summary: "`parent_spec` or `extends` leads back to where it started.",
	Reason:  "Wisk refuses to start any run that depends on the loop.",
	OnWisk: func(p *lint.BundlePass) {
		// walk numbers the start from which each record was first reached, so that every chain is followed once.
		walk := map[*bundle.Record]int{}
		for number, start := range slices.Concat(p.OfType(bundle.RunSpec), p.OfType(bundle.SessionType)) {
			var chain []*bundle.Record
			r := start
			for ; r != nil && walk[r] == 0; r, _ = p.Parent(r) {
				walk[r], chain = number+1, append(chain, r)
			}
			if r != nil && walk[r] == number+1 {
				reportCycle(p, chain[slices.Index(chain, r):])
			}
		}
	},
})

func reportCycle(p *lint.BundlePass, cycle []*bundle.Record) {
	first := slices.Index(cycle, slices.MinFunc(cycle, func(a, b *bundle.Record) int {
		if a.Origin != b.Origin {
			return int(a.Origin) - int(b.Origin)
		}
		return strings.Compare(a.ID, b.ID)
	}))
	var ids []string
	for i := range len(cycle) + 1 {
		ids = append(ids, cycle[(first+i)%len(cycle)].ID)
	}
	_, key := p.Parent(cycle[first])
	route := strings.Join(ids, " -> ")
	p.Report(lint.Finding{Place: lint.At(cycle[first], key), Value: route, Message: key + " loops: " + lint.Shorten(route), Help: "remove one of these links"})
}

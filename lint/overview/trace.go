package overview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Trace is a record's lineage in both directions. Each list is in depth-first order.
type Trace struct {
	Version int  `json:"version"`
	Record  Node `json:"record"`
	// RestsOn is what the record is based on, and Supports what is based on it.
	RestsOn  []Step `json:"rests_on"`
	Supports []Step `json:"supports"`
	// Parts are the goals, checks, evidence and other components of a run.
	Parts []Part `json:"parts"`
}

// Part is a component of a run, with the fields that say what it is about.
type Part struct {
	Node
	Text string `json:"text"`
}

// Node is a record in a Trace.
type Node struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Status string `json:"status"`
	Path   string `json:"path"`
}

// Step reaches a Node from the record with the id From, Depth steps away from the traced one.
type Step struct {
	Node
	From     string `json:"from"`
	Relation string `json:"relation"`
	Depth    int    `json:"depth"`
	// Repeated marks a record that an earlier step reached; what lies beyond it is listed there.
	Repeated bool `json:"repeated"`

	from, to *bundle.Record
	forwards string
}

// relation words an edge from each of its ends.
type relation struct{ forwards, backwards string }

var (
	cites     = relation{"cites", "cited by"}
	partOf    = relation{"recorded in", "recorded"}
	tookOver  = relation{"took over", "taken over by"}
	createdBy = relation{"created by", "created"}
	evaluates = relation{"evaluates", "evaluated by"}
	proposed  = relation{"proposed in", "proposes"}
	// used is followed only from the traced record: a skill that a run used is no basis of what the run found.
	used = relation{"used", "used by"}
)

// edge says that later rests on earlier.
type edge struct {
	later, earlier *bundle.Record
	relation
}

func edgesOf(b *bundle.Bundle, r *bundle.Record) (edges []edge) {
	if r.Definition == nil || r.Unreadable || r.IsComponent() && r.Definition.Traits.UsesSkillIn == "" {
		return nil
	}
	add := func(later, earlier *bundle.Record, how relation) {
		if later != nil && earlier != nil && later != earlier {
			edges = append(edges, edge{later, earlier, how})
		}
	}
	if r.Definition.Cites() {
		sources, _ := b.Sources(r)
		for _, cited := range sources {
			add(r, cited, cites)
		}
	}
	for _, ref := range b.References(r) {
		switch {
		case ref.Is(bundle.FieldRun) && !r.IsComponent():
			add(r, ref.Target, partOf)
		case ref.Is(bundle.FieldResumedHandoff):
			add(r, ref.Target, tookOver)
		case ref.Is(bundle.FieldContinuedByRun) && ref.Target != nil:
			if b.Follow(ref.Target, bundle.FieldResumedHandoff) != r {
				add(ref.Target, r, tookOver)
			}
		case ref.Is(bundle.FieldCreatedByRun):
			add(r, ref.Target, createdBy)
		case ref.Is(bundle.FieldProposal):
			add(r, ref.Target, evaluates)
		case ref.Is(bundle.FieldCandidateSkill):
			add(ref.Target, r, proposed)
		case ref.Is(bundle.FieldTargetSkill) && r.StatusIn("accepted"):
			if b.Follow(r, bundle.FieldCandidateSkill) != ref.Target {
				add(ref.Target, r, proposed)
			}
		case ref.Key == r.Definition.Traits.UsesSkillIn && r.IsComponent():
			add(b.Follow(r, bundle.FieldRun), ref.Target, used)
		case ref.Key == r.Definition.Traits.UsesSkillIn:
			add(r, ref.Target, used)
		}
	}
	return edges
}

// NewTrace traces the record with an id, or at a path. path is what the name is as a path of the snapshot.
func NewTrace(bundles []*bundle.Bundle, name, path string, shown func(string) string) (*Trace, error) {
	hint := ""
	traced := assets.TypeNamesWith(func(t *assets.Traits) bool { return t.Traced })
	for _, b := range bundles {
		r := b.TrackedAt(path)
		if r == nil {
			r = b.Cited(&bundle.Record{Path: source.Join(b.Root, "index.md")}, name)
		}
		if r != nil {
			return trace(b, r, shown), nil
		}
		if nearest, found := b.NearestID(name, traced); found {
			hint = fmt.Sprintf("; did you mean %s?", lint.Quote(nearest))
		}
	}
	return nil, fmt.Errorf("no record has the id or path %s%s", lint.Quote(name), hint)
}

func trace(b *bundle.Bundle, start *bundle.Record, shown func(string) string) *Trace {
	edges := slices.Concat(parallel.Map(b.Records, func(r *bundle.Record) []edge { return edgesOf(b, r) })...)
	if run := b.RunOf(start); start.IsComponent() && run != nil {
		edges = append(edges, edge{start, run.Record, partOf})
		for _, handoff := range run.Handoffs {
			if handoff.Holds(bundle.FieldGoals, start.ID) {
				edges = append(edges, edge{handoff, start, relation{"carries", "carried by"}})
			}
		}
	}
	node := func(r *bundle.Record) Node { return Node{r.ID, r.Type, r.Status(), shown(r.Path)} }
	forwards, backwards := map[*bundle.Record][]Step{}, map[*bundle.Record][]Step{}
	seen := map[edge]bool{}
	for _, e := range edges {
		if !seen[e] && (e.relation != used || e.later == start || e.earlier == start) {
			seen[e] = true
			forwards[e.later] = append(forwards[e.later], Step{Relation: e.forwards, from: e.later, to: e.earlier})
			back := Step{Relation: e.backwards, forwards: e.forwards, from: e.earlier, to: e.later}
			backwards[e.earlier] = append(backwards[e.earlier], back)
		}
	}
	return &Trace{
		Version:  1,
		Record:   node(start),
		RestsOn:  walk(start, forwards, node),
		Supports: walk(start, backwards, node),
		Parts:    partsOf(b, start, node),
	}
}

// partFields are those that sum a component up, where it has them.
var partFields = []string{"procedure", "result", "reference", "result_state", "question", "skill", "summary"}

func partsOf(b *bundle.Bundle, record *bundle.Record, node func(*bundle.Record) Node) []Part {
	parts := []Part{}
	run := b.RunOf(record)
	if run == nil || run.Record != record {
		return parts
	}
	components := slices.Clone(run.Components)
	order := assets.TypeNamesWith(func(t *assets.Traits) bool { return t.Component })
	slices.SortStableFunc(components, func(x, y *bundle.Record) int {
		return slices.Index(order, x.Type) - slices.Index(order, y.Type)
	})
	for _, component := range components {
		fields := partFields
		if component.Type == bundle.RunGoal {
			fields = []string{"goal"} // in the others, this field is a reference
		}
		front := b.Read(component.Path).Front
		var texts []string
		for _, field := range fields {
			if text := front.Get(field).String(); text != "" {
				texts = append(texts, text)
			}
		}
		parts = append(parts, Part{node(component), strings.Join(texts, ": ")})
	}
	return parts
}

func walk(start *bundle.Record, next map[*bundle.Record][]Step, node func(*bundle.Record) Node) []Step {
	steps, reached := []Step{}, map[*bundle.Record]bool{start: true}
	var visit func(r *bundle.Record, depth int)
	visit = func(r *bundle.Record, depth int) {
		for _, step := range next[r] {
			step.Node, step.From, step.Depth, step.Repeated = node(step.to), r.ID, depth, reached[step.to]
			steps = append(steps, step)
			if !step.Repeated {
				reached[step.to] = true
				visit(step.to, depth+1)
			}
		}
	}
	visit(start, 1)
	return steps
}

// Package overview answers questions about a bundle from the same graph and contracts as the rules.
package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Status is who owes what. Each list is oldest first.
type Status struct {
	Version        int       `json:"version"`
	OpenRuns       []OpenRun `json:"open_runs"`
	ActiveHandoffs []Handoff `json:"active_handoffs"`
	// NextStartResumes holds the open run that `wisk start` resumes when it is given no task. It holds several if the
	// priorities of their session types decide.
	NextStartResumes []string `json:"next_start_resumes"`
	// DroppedGoals are the goals of closed runs that were neither achieved nor handed on.
	DroppedGoals []Goal  `json:"dropped_goals"`
	Chains       []Chain `json:"chains"`
	// Unreadable are the files that do not parse, and so may hide more.
	Unreadable []string `json:"unreadable"`
}

// Item is a record with its age.
type Item struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Title string `json:"title"`
	// Since is "" if the record gives no valid time.
	Since   string `json:"since"`
	AgeDays int    `json:"age_days"`
}

// OpenRun is a run that is not closed.
type OpenRun struct {
	Item
	Status         string `json:"status"`
	RunSpec        string `json:"run_spec"`
	ResumedHandoff string `json:"resumed_handoff,omitempty"`
	Needs          []Need `json:"needs"`
}

// Handoff is one that no run has archived.
type Handoff struct {
	Item
	CreatedByRun string   `json:"created_by_run"`
	NextAction   string   `json:"next_action"`
	Goals        []Goal   `json:"goals"`
	ResumedBy    []string `json:"resumed_by"`
}

// Goal is a RunGoal.
type Goal struct {
	ID     string `json:"id"`
	Goal   string `json:"goal"`
	Status string `json:"status"`
	Run    string `json:"run"`
}

// Chain is work that went from Handoff to Handoff, and is still not done.
type Chain struct {
	// Handoffs ends with the active one. It starts with the first, or with one that an earlier chain lists.
	Handoffs []string `json:"handoffs"`
	Length   int      `json:"length"`
	Since    string   `json:"since"`
	AgeDays  int      `json:"age_days"`
}

// NewStatus sums up some bundles. shown gives the form of paths.
func NewStatus(bundles []*bundle.Bundle, now time.Time, shown func(string) string) *Status {
	s := &Status{ // JSON shows an empty list as [], and a nil one as null
		Version: 1, OpenRuns: []OpenRun{}, ActiveHandoffs: []Handoff{}, DroppedGoals: []Goal{},
		Chains: []Chain{}, Unreadable: []string{}, NextStartResumes: []string{},
	}
	for _, b := range bundles {
		if b.Wisk {
			reader{b, now, shown}.addTo(s)
		}
	}
	slices.SortStableFunc(s.OpenRuns, func(a, b OpenRun) int { return strings.Compare(a.Since, b.Since) })
	slices.SortStableFunc(s.ActiveHandoffs, func(a, b Handoff) int { return strings.Compare(a.Since, b.Since) })
	return s
}

type reader struct {
	*bundle.Bundle
	now   time.Time
	shown func(string) string
}

func (r reader) addTo(s *Status) {
	resumedBy := map[*bundle.Record][]string{}
	var open []*bundle.Run
	for _, run := range r.Runs() {
		if handoff := r.Follow(run.Record, bundle.FieldResumedHandoff); handoff != nil {
			resumedBy[handoff] = append(resumedBy[handoff], run.ID)
		}
		if !run.Closed {
			open = append(open, run)
		} else if run.Pin.Present {
			for _, goal := range append(run.UnresolvedGoals(), r.DroppedGoals(run)...) {
				s.DroppedGoals = append(s.DroppedGoals, r.goal(goal))
			}
		}
	}
	s.OpenRuns = append(s.OpenRuns, parallel.Map(open, func(run *bundle.Run) OpenRun {
		title := r.Read(run.Path).Front.Get("title").String()
		return OpenRun{
			Item:           r.item(run.Record, title, run.Started),
			Status:         run.Status(),
			RunSpec:        run.Text(bundle.FieldRunSpec),
			ResumedHandoff: run.Text(bundle.FieldResumedHandoff),
			Needs:          r.needs(run),
		}
	})...)
	isArchived := func(h *bundle.Record) bool { return h.StatusIn("archived") }
	active := slices.DeleteFunc(slices.Clone(r.OfType(bundle.Handoff)), isArchived)
	handoffs := parallel.Map(active, func(h *bundle.Record) Handoff { return r.handoff(h, resumedBy[h]) })
	s.ActiveHandoffs = append(s.ActiveHandoffs, handoffs...)
	s.NextStartResumes = append(s.NextStartResumes, oldestOfEachSessionType(open)...)
	s.Chains = append(s.Chains, r.chains(active)...)
	for _, record := range r.Records {
		if record.Unreadable {
			s.Unreadable = append(s.Unreadable, r.shown(record.Path))
		}
	}
}

// oldestOfEachSessionType returns the ids of the runs among which Wisk chooses one to resume.
func oldestOfEachSessionType(runs []*bundle.Run) []string {
	runs = slices.Clone(runs)
	slices.SortFunc(runs, func(a, b *bundle.Run) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
	})
	var ids []string
	isSeen := map[string]bool{}
	for _, run := range runs {
		sessionType := run.Text(bundle.FieldSessionType)
		if run.Open && !isSeen[sessionType] {
			isSeen[sessionType] = true
			ids = append(ids, run.ID)
		}
	}
	return ids
}

func (r reader) item(record *bundle.Record, title string, since time.Time) Item {
	item := Item{ID: record.ID, Path: r.shown(record.Path), Title: title}
	if !since.IsZero() {
		item.Since, item.AgeDays = since.UTC().Format(time.RFC3339), max(int(r.now.Sub(since).Hours()/24), 0)
	}
	return item
}

func (r reader) goal(goal *bundle.Record) Goal {
	return Goal{goal.ID, r.Read(goal.Path).Front.Get("goal").String(), goal.Status(), goal.Text(bundle.FieldRun)}
}

func (r reader) handoff(record *bundle.Record, resumedBy []string) Handoff {
	front := r.Read(record.Path).Front
	created, _ := record.Time(bundle.FieldCreatedAt)
	h := Handoff{
		Item:         r.item(record, front.Get("title").String(), created),
		CreatedByRun: record.Text(bundle.FieldCreatedByRun),
		NextAction:   front.Get("next_action").String(),
		Goals:        []Goal{},
		ResumedBy:    append([]string{}, resumedBy...),
	}
	for fact := range record.Each(bundle.FieldGoals) {
		if goal := r.Resolve(record, fact).Target; goal != nil && goal.Origin == bundle.Tracked {
			h.Goals = append(h.Goals, r.goal(goal))
		} else {
			h.Goals = append(h.Goals, Goal{ID: fact.Text, Status: "missing"})
		}
	}
	return h
}

// chains follows each active Handoff back through the Handoffs that its run took over. Each link is walked once.
func (r reader) chains(active []*bundle.Record) (chains []Chain) {
	tookOver := map[*bundle.Record]*bundle.Record{}
	for _, handoff := range r.OfType(bundle.Handoff) {
		if run := r.Follow(handoff, bundle.FieldContinuedByRun); run != nil {
			tookOver[run] = handoff
		}
	}
	previous := func(handoff *bundle.Record) *bundle.Record {
		run := r.Follow(handoff, bundle.FieldCreatedByRun)
		if run == nil || !run.Has(bundle.FieldResumedHandoff) {
			return tookOver[run]
		}
		return r.Follow(run, bundle.FieldResumedHandoff)
	}
	type ancestry struct {
		first  *bundle.Record
		length int
	}
	known := map[*bundle.Record]ancestry{}
	for _, last := range active {
		var links []*bundle.Record
		at := last
		for ; at != nil && known[at].first == nil; at = previous(at) {
			links, known[at] = append(links, at), ancestry{first: at}
		}
		chain, line := Chain{}, known[at]
		if line.length > 0 {
			chain.Handoffs = []string{at.ID}
		}
		for _, link := range slices.Backward(links) {
			line.length++
			if line.length == 1 {
				line.first = link
			}
			known[link], chain.Handoffs = line, append(chain.Handoffs, link.ID)
		}
		if len(chain.Handoffs) > 1 {
			created, _ := line.first.Time(bundle.FieldCreatedAt)
			start := r.item(line.first, "", created)
			chain.Length, chain.Since, chain.AgeDays = line.length, start.Since, start.AgeDays
			chains = append(chains, chain)
		}
	}
	return chains
}

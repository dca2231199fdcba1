package lint

import "time"

// Review is what a change did, for the person who has to approve it.
type Review struct {
	// Runs are those that the change starts, continues or adds to, the oldest first.
	Runs []RunCard `json:"runs"`
	// Lessons are the changes to what later agents read or are held to.
	Lessons []Lesson `json:"lessons"`
	// SharedHandoffs are those that more than one run has taken up.
	SharedHandoffs []SharedHandoff `json:"shared_handoffs"`
}

// Entry names a record.
type Entry struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

// RunCard is one run. Result, WorkStatus, Summary and NextMove are those of its outcome, and "" if it has none.
type RunCard struct {
	Entry
	Task string `json:"task"`
	// Started is zero if the run gives no valid time.
	Started time.Time `json:"started,omitzero"`
	// Role is the name of its session type.
	Role       string `json:"role"`
	Status     string `json:"status"`
	Result     string `json:"result"`
	WorkStatus string `json:"work_status"`
	Summary    string `json:"summary"`
	NextMove   string `json:"next_move"`

	Goals    []GoalFate     `json:"goals"`
	Checks   []CheckVerdict `json:"checks"`
	Evidence []Evidence     `json:"evidence"`
	// TookUp are the Handoffs that it resumed or archived, and Handoffs those that it created.
	TookUp   []HandoffNote `json:"took_up"`
	Handoffs []HandoffNote `json:"handoffs"`
}

// GoalFate is what became of a goal.
type GoalFate struct {
	Entry
	Goal   string `json:"goal"`
	Status string `json:"status"`
	// IsDropped is true if its run is closed, and it was neither achieved nor handed off.
	IsDropped bool `json:"dropped"`
}

// CheckVerdict is a RunCheck.
type CheckVerdict struct {
	Entry
	Kind      string `json:"kind"`
	Procedure string `json:"procedure"`
	Status    string `json:"status"`
	Result    string `json:"result"`
}

// Evidence is a RunEvidence.
type Evidence struct {
	Entry
	Reference string `json:"reference"`
	Summary   string `json:"summary"`
	// Target is the file or folder that Reference names, if there is one, and Line the line in it.
	Target string `json:"target,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// HandoffNote is a Handoff.
type HandoffNote struct {
	Entry
	Title      string `json:"title"`
	Status     string `json:"status"`
	NextAction string `json:"next_action"`
	Resolution string `json:"resolution"`
}

// LessonChange says what a change did to a document.
type LessonChange string

// The values of LessonChange.
const (
	Added   LessonChange = "added"
	Changed LessonChange = "changed"
	Removed LessonChange = "removed"
)

// Lesson is a wiki entry, a skill, a proposal, a contract, a policy or another document that a change touches.
type Lesson struct {
	Entry
	Type   string       `json:"type"`
	Title  string       `json:"title"`
	Change LessonChange `json:"change"`
	// Fields are those that differ, in a changed document.
	Fields []FieldChange `json:"fields"`
	// Diff holds the lines of a skill's procedure that are gone or new, each starting with "-" or "+".
	Diff []string `json:"diff"`
}

// FieldChange is a field's old and new value as JSON; "" on a side that lacks it.
type FieldChange struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// SharedHandoff is a Handoff with the ids of the runs that took it up.
type SharedHandoff struct {
	HandoffNote
	Runs []string `json:"runs"`
}

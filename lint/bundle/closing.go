package bundle

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Missing returns the required kinds of which the run has no record.
func (r *Run) Missing(contract *Contract) []Requirement {
	if contract == nil {
		return nil
	}
	var missing []Requirement
	for _, required := range contract.Required {
		meets := func(part *Record) bool {
			if part.Type != required.Type {
				return false
			}
			kind := part.Text(FieldKind)
			return kind == required.Kind || kind == "" // one without a kind is reported as that
		}
		if !slices.ContainsFunc(r.Components, meets) && !r.MayHaveUnreadable(required.Type) {
			missing = append(missing, required)
		}
	}
	return missing
}

// Checks returns the run's checks of a kind.
func (r *Run) Checks(kind string) []*Record {
	var checks []*Record
	for check := range r.Parts(RunCheck) {
		if check.Text(FieldKind) == kind {
			checks = append(checks, check)
		}
	}
	return checks
}

// Failed reports whether a check is known not to have passed.
func Failed(check *Record) bool { return check.StatusIn("fail", "inconclusive") }

// ClaimsSuccess reports whether a status says that a check passed, or that a goal was reached. Only whoever did the
// work knows that, so no repair may write it.
func ClaimsSuccess(recordType, status string) bool {
	return recordType == RunCheck && status == "pass" || recordType == RunGoal && status == "achieved"
}

// FailedChecks returns the standing check of each required kind, if it did not pass. The latest check
// stands; if one of several has no time, any that did not pass does.
func (r *Run) FailedChecks(contract *Contract) []*Record {
	if contract == nil || r.MayHaveUnreadable(RunCheck) {
		return nil
	}
	var failed []*Record
	for _, required := range contract.Required {
		if required.Type != RunCheck {
			continue
		}
		checks := r.Checks(required.Kind)
		firstFailed := slices.IndexFunc(checks, Failed)
		hasFaultyTime := func(check *Record) bool { return check.HasFaultyValue(FieldObservedAt) }
		if firstFailed < 0 || len(checks) > 1 && slices.ContainsFunc(checks, hasFaultyTime) {
			continue
		}
		var standing *Record
		var latest time.Time
		for _, check := range checks {
			observed, known := check.Time(FieldObservedAt)
			if !known {
				standing = checks[firstFailed]
				break
			}
			if standing == nil || !observed.Before(latest) {
				standing, latest = check, observed
			}
		}
		if Failed(standing) {
			failed = append(failed, standing)
		}
	}
	return failed
}

// LacksGoal reports whether the run has no goal at all.
func (r *Run) LacksGoal() bool {
	isGoal := func(part *Record) bool { return part.Type == RunGoal }
	return !r.MayHaveUnreadable(RunGoal) && !slices.ContainsFunc(r.Components, isGoal)
}

// IsUnresolved reports whether a record is a goal that is neither achieved nor carried forward.
func IsUnresolved(goal *Record) bool {
	return goal.Type == RunGoal && goal.StatusIn("planned", "active", "advanced")
}

// UnresolvedGoals returns the run's goals that are unresolved.
func (r *Run) UnresolvedGoals() []*Record {
	var goals []*Record
	for goal := range r.Parts(RunGoal) {
		if IsUnresolved(goal) {
			goals = append(goals, goal)
		}
	}
	return goals
}

// DroppedGoals returns the carried goals that no Handoff of the run lists.
func (b *Bundle) DroppedGoals(run *Run) []*Record {
	var carried []*Record
	for goal := range run.Parts(RunGoal) {
		if goal.StatusIn("carried_forward") {
			carried = append(carried, goal)
		}
	}
	if carried == nil || run.MayHaveUnreadable(Handoff) {
		return nil
	}
	listed := map[string]bool{}
	for _, handoff := range run.Handoffs {
		if handoff.HasFaultyValue(FieldGoals) && !handoff.Has(FieldGoals) {
			return nil
		}
		for fact := range handoff.Each(FieldGoals) {
			if goal := b.Resolve(handoff, fact).Target; goal != nil {
				listed[goal.ID] = true
			} else if id, near := b.NearestID(fact.Text, []string{RunGoal}); near {
				listed[id] = true // mistyped, which has its own finding
			}
		}
	}
	return slices.DeleteFunc(carried, func(goal *Record) bool { return listed[goal.ID] })
}

// ResumeFault is something that a run owes for having resumed a Handoff.
type ResumeFault struct {
	Kind string
	// Check is the check at fault; nil if the run has none of the kind.
	Check *Record
	Field Field
	// Reason is for the reader. Code says the same in fingerprints, and is frozen: users' baselines depend on it.
	Reason, Code string
}

func (f ResumeFault) String() string {
	if f.Check == nil {
		return "has no " + f.Kind + " check"
	}
	return "its " + f.Kind + " check " + f.Reason
}

// The kinds of check that resuming a Handoff calls for.
const (
	EnvironmentCheck = "handoff-environment"
	DispositionCheck = "handoff-disposition"
)

func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// ResumeFaults returns what the run's two Handoff checks lack. Of each kind, the last in record order counts.
func (r *Run) ResumeFaults() []ResumeFault {
	if !r.Has(FieldResumedHandoff) || r.MayHaveUnreadable(RunCheck) || r.Checks("") != nil {
		return nil
	}
	var faults []ResumeFault
	for _, kind := range []string{EnvironmentCheck, DispositionCheck} {
		checks := r.Checks(kind)
		if checks == nil {
			faults = append(faults, ResumeFault{Kind: kind})
			continue
		}
		if fault, isFaulty := resumeFaultOf(kind, checks[len(checks)-1]); isFaulty {
			faults = append(faults, fault)
		}
	}
	return faults
}

func resumeFaultOf(kind string, check *Record) (ResumeFault, bool) {
	word, _, _ := strings.Cut(strings.ToLower(check.Lead(FieldResult)), ":")
	word = append(strings.FieldsFunc(word, isPythonSpace), "")[0]
	fault := ResumeFault{Kind: kind, Check: check, Field: FieldResult}
	switch {
	case Failed(check):
		fault.Field = FieldStatus
		fault.Reason = "has status " + check.Status()
		fault.Code = "has status " + check.Status()
	case kind != DispositionCheck || word == "accepted" || check.Faulty(FieldResult):
		return ResumeFault{}, false
	case word != "reframed" && word != "rejected":
		fault.Reason = fmt.Sprintf("starts its result with %q, not with accepted, reframed or rejected", word)
		fault.Code = fmt.Sprintf("starts its result with %q, not with accepted, reframed or rejected", word)
	case !check.Has(FieldEvidence) && !check.HasFaultyValue(FieldEvidence):
		fault.Reason = "says " + word + " and gives no evidence"
		fault.Code = "says " + word + " and gives no evidence"
	default:
		return ResumeFault{}, false
	}
	return fault, true
}

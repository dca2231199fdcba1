package rules

import (
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

var _ = register(lint.Rule{
	ID: "history/contract-weakened", Severity: lint.Error, Guarded: true, Hides: []string{"pin/override"},
	Summary: "A change makes a RunSpec, a session type or an AccessPolicy ask for less, whatever its version: by an " +
		"edit, through a parent, by deleting it, or by taking the id of a managed record. Or it adds a session type " +
		"that asks for less than the one it extends, or a run under a new RunSpec that asks for less than the " +
		"run's session type.",
	Reason: "An agent that may lower its own bar can pass any check, so this needs a maintainer's approval. " +
		"To ask for less is to drop a required kind, to allow another result state, repository, path or connector, " +
		"or to lower a policy's `mode`. Prose, such as `instructions`, is not compared. " +
		"If the old version cannot be read, any change to those fields counts.",
	OnChange: reportWeakenedTerms,
	OnWisk:   reportWeakNewSpecs,
})

// typesWithTerms are the types whose records ask something of a session.
var typesWithTerms = []string{bundle.RunSpec, bundle.SessionType, bundle.AccessPolicy}

func reportWeakenedTerms(p *lint.ChangePass) {
	hasTerms := func(r *bundle.Record) bool {
		return r != nil && r.Definition != nil && slices.Contains(typesWithTerms, r.Type)
	}
	if !slices.ContainsFunc(p.Pairs, func(pair bundle.Pair) bool { return hasTerms(pair.Old) || hasTerms(pair.New) }) {
		return
	}
	if len(p.New.Records) == 0 && len(p.Old.Runs()) > 0 {
		return // the whole bundle is gone, which is reported for its runs
	}
	for _, pair := range p.Pairs {
		if hasTerms(pair.Old) && pair.Old.Unreadable {
			reportUncomparableTerms(p, pair)
		}
	}
	c := newTermsChange(p.Change)
	for _, recordType := range typesWithTerms {
		for _, was := range c.recordsAtStake(recordType) {
			reportWeakened(p, c, was)
		}
	}
	for _, session := range c.added(bundle.SessionType) {
		reportWeakChild(p, c, session)
	}
}

func weakening(place lint.Place, lapses []bundle.Lapse, message, help string) lint.Finding {
	var values []string
	for _, lapse := range lapses {
		values = append(values, describeLapse(lapse).Code)
	}
	return lint.Finding{
		Place:    place,
		Value:    lint.Digest(values...),
		Message:  message,
		Help:     help,
		Approval: lint.NeedsApproval,
	}
}

// reportWeakened reports what a record of the old side asked, and what stands in its place does not.
func reportWeakened(p *lint.ChangePass, c *termsChange, was *bundle.Record) {
	now := c.inPlaceOf(was)
	lapses := c.ownLapses(was)
	if len(lapses) == 0 || c.isUpgrade(was, now) {
		return
	}
	name, lost := was.Type+" "+quote(was.ID), describeShortfall(lapses).Text
	switch {
	case !isTracked(now):
		place := lint.AtRecord(was)
		place.Gone = true
		p.Report(weakening(place, lapses, "the "+name+" is gone, and what is left "+lost, "restore it"))
	case !isTracked(was) || was.ID != now.ID:
		p.Report(weakening(lint.AtKey(now, "id"), lapses,
			"this record takes the place of the "+name+", and asks for less: it "+lost,
			"remove this file, or make it ask for all that "+quote(was.ID)+" does"))
	default:
		p.Report(weakening(lint.AtKey(now, keyOfLapse(now, lapses[0])), lapses,
			"the "+name+" asks for less than before: it "+lost, "undo that, and do the work that it asked for"))
	}
}

// keyOfLapse returns the field of a record that is most likely to blame for a lapse.
func keyOfLapse(r *bundle.Record, lapse bundle.Lapse) string {
	isOfSpec := lapse.Kind == bundle.NotRequired || lapse.Name == bundle.FieldAllowedStates.Name()
	switch {
	case r.Type == bundle.SessionType && isOfSpec:
		return bundle.FieldSessionSpec.Name()
	case r.Type == bundle.SessionType:
		return bundle.FieldAccessPolicy.Name()
	case lapse.Kind == bundle.NotRequired:
		return bundle.FieldOfType(bundle.RequirableTypes(), lapse.Name).Name()
	default:
		return lapse.Name
	}
}

// reportWeakChild reports a new session type that asks for less than the one it extends. Wisk schedules only session
// types that nothing extends, so the child takes over its parent's sessions.
func reportWeakChild(p *lint.ChangePass, c *termsChange, session *bundle.Record) {
	parent := c.New.Parent(session)
	if parent == nil || c.isReplacement(session) {
		return
	}
	lapses := c.shortfall(session, c.New, parent)
	if lapses == nil {
		return
	}
	message := fmt.Sprintf("the new SessionType %s asks for less than %s, which it extends: it %s",
		quote(session.ID), quote(parent.ID), describeShortfall(lapses).Text)
	help := "make it ask for all that " + quote(parent.ID) + " does; a RunSpec can add to another with parent_spec"
	p.Report(weakening(lint.AtKey(session, keyOfLapse(session, lapses[0])), lapses, message, help))
}

// reportWeakNewSpecs reports each RunSpec that a change brings, and uses to escape the one of a session type.
func reportWeakNewSpecs(p *lint.BundlePass) {
	if len(p.Changes) == 0 {
		return
	}
	isReported := map[lint.Topic]bool{}
	for _, run := range p.Runs() {
		if !p.IsAdded(run.Record) || isUsualRun(p, run) || !hasNewSpec(p, run) {
			continue
		}
		o, topic := overrideOf(p.Bundle, run), overrideTopic(p.Bundle, run)
		if isReported[topic] {
			continue
		}
		if o == nil {
			isReported[topic] = reportUncheckedKindOfWork(p, run, topic)
			continue
		}
		finding := weakNewSpecFinding(p.Bundle, o)
		finding.Topic = topic
		isReported[topic] = finding.Recheck == nil // one that may be withdrawn cannot stand for the others
		p.Report(finding)
	}
}

// reportUncheckedKindOfWork reports a run whose RunSpec and session type are both new, if the RunSpec
// requires no check or the session type does not exist. There is nothing older to compare them with.
func reportUncheckedKindOfWork(p *lint.BundlePass, run *bundle.Run, topic lint.Topic) (isReported bool) {
	hadSession := func(change *bundle.Change) bool { return sessionOf(change.Old, run) != nil }
	if !run.Pin.Sound || slices.ContainsFunc(p.Changes, hadSession) {
		return false
	}
	message := "the run is pinned to the new RunSpec " + quote(run.Text(bundle.FieldRunSpec))
	var help string
	switch {
	case sessionOf(p.Bundle, run) == nil && isTracked(p.Follow(run.Record, bundle.FieldRunSpec)):
		message += ", and has no known session type to compare that with"
		help = "remove the run with its records, and do its work in a run from " + wisk.Start(p.Bundle, "").InText()
	case !requiresCheck(run):
		message += ", which requires no check, and has no session type that was there before"
		help = "have the RunSpec require a check; then " + startAgain(p.Bundle, run.Record)
	default:
		return false
	}
	finding := weakening(lint.At(run.Record, bundle.FieldRunSpec), nil, message, help)
	finding.Topic = topic
	p.Report(finding)
	return true
}

// isUsualRun reports whether a run follows the RunSpec of its session type, and that requires a check.
// Nearly every run does, which spares the look at the old side.
func isUsualRun(p *lint.BundlePass, run *bundle.Run) bool {
	return sessionOf(p.Bundle, run) != nil && overrideOf(p.Bundle, run) == nil && requiresCheck(run)
}

func requiresCheck(run *bundle.Run) bool {
	isCheck := func(required bundle.Requirement) bool { return required.Type == bundle.RunCheck }
	return run.Pin.Sound && slices.ContainsFunc(run.Pin.Spec.Required, isCheck)
}

// hasNewSpec reports whether a run names a RunSpec that an old side lacks. That includes one which no commit keeps.
func hasNewSpec(p *lint.BundlePass, run *bundle.Run) bool {
	return slices.ContainsFunc(p.Changes, func(change *bundle.Change) bool {
		return change.Old.Follow(run.Record, bundle.FieldRunSpec) == nil
	})
}

func weakNewSpecFinding(b *bundle.Bundle, o *override) lint.Finding {
	message := fmt.Sprintf("the run is pinned to the new RunSpec %s, %s",
		quote(o.run.Text(bundle.FieldRunSpec)), o.describe())
	finding := weakening(lint.At(o.run.Record, bundle.FieldRunSpec), o.lapses, message, startAgain(b, o.run.Record))
	spec := b.Follow(o.run.Record, bundle.FieldRunSpec)
	if isTracked(spec) {
		finding.Related = []lint.Related{{Place: lint.AtRecord(spec), Message: "the new RunSpec"}}
	}
	// If only the pin falls short, the session type may have been tightened since the run started.
	isOnlyThePin := bundle.LeastShortfall(b.Contracts(spec, true), b.Contracts(o.named, true)) == nil
	if isOnlyThePin && o.mayHaveChanged() {
		finding.Recheck = o.heldOnBranch
	}
	return finding
}

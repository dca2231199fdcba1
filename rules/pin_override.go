package rules

import (
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var _ = register(lint.Rule{
	ID: "pin/override", Severity: lint.Warning, Guarded: true,
	Summary: "A run is pinned to a weaker RunSpec than its session type names.",
	Reason: "`wisk start --run-spec` lets a session pick its own contract, and the run still counts as one of that " +
		"session type. A RunSpec that requires a check of its own is for other work, and is not weaker. " +
		"A tracked session type or RunSpec may have been tightened since, so it is compared only with the runs that " +
		"a change adds.",
	OnWisk: onRuns(func(p *lint.BundlePass, run *bundle.Run) {
		o := overrideOf(p.Bundle, run)
		if o == nil || o.hasOwnCheck(p.Bundle) || o.mayHaveChanged() && !p.IsAdded(run.Record) {
			return
		}
		if hasDrifted(p, run) {
			return // the RunSpec that it names may be no weaker at all
		}
		finding := lint.Finding{
			Place: lint.At(run.Record, bundle.FieldRunSpec),
			Value: run.Pin.Digest,
			Topic: overrideTopic(p.Bundle, run),
			Message: fmt.Sprintf("the run is pinned to %s, %s",
				quote(run.Text(bundle.FieldRunSpec)), o.describe()),
			Help: "leave the pin as it is, and start such runs without --run-spec; to hold this work to " +
				quote(o.named.ID) + ", do it in a run from " + restartCommand(p.Bundle, run.Record),
		}
		if o.mayHaveChanged() {
			finding.Recheck = o.heldOnBranch
		}
		p.Report(finding)
	}),
})

// override is a run that is pinned to another RunSpec than its session type names, and lacks something of that one.
type override struct {
	run            *bundle.Run
	session, named *bundle.Record
	lapses         []bundle.Lapse
}

// sessionSpecs holds the RunSpec that each session type names.
var sessionSpecs = bundle.DeriveByKey(func(b *bundle.Bundle, session *bundle.Record) *bundle.Record {
	return b.TermsOf(session).Spec
})

// sessionOf returns the session type of a run in a bundle, which need not have the run.
func sessionOf(b *bundle.Bundle, run *bundle.Run) *bundle.Record {
	return b.Follow(run.Record, bundle.FieldSessionType)
}

// overrideOf judges a run by the session types of a bundle. It returns nil if the run has all that they ask.
func overrideOf(b *bundle.Bundle, run *bundle.Run) *override {
	if !run.Pin.Sound {
		return nil
	}
	session := sessionOf(b, run)
	named := sessionSpecs.Of(b, session)
	if named == nil || named == b.Follow(run.Record, bundle.FieldRunSpec) {
		return nil
	}
	lapses := run.Pin.Spec.Shortfall(b.Contracts(named, true)...)
	if lapses == nil {
		return nil
	}
	return &override{run: run, session: session, named: named, lapses: lapses}
}

func (o *override) describe() string {
	return fmt.Sprintf("which asks for less than %s of its session type %s: it %s",
		quote(o.named.ID), quote(o.session.ID), describeShortfall(o.lapses).Text)
}

// hasOwnCheck reports whether the pin requires a check that the session type's RunSpec does not.
func (o *override) hasOwnCheck(b *bundle.Bundle) bool {
	isCheck := func(lapse bundle.Lapse) bool { return lapse.Name == bundle.RunCheck }
	pinned := []bundle.Contract{o.run.Pin.Spec.Contract}
	return slices.ContainsFunc(bundle.LeastShortfall(b.Contracts(o.named, true), pinned), isCheck)
}

// mayHaveChanged reports whether the session type may have asked for less when the run started.
func (o *override) mayHaveChanged() bool { return isTracked(o.session) || isTracked(o.named) }

// heldOnBranch reports whether the run was an override wherever it may have started. The branch's own commits count
// only for a session type that the branch has added.
func (o *override) heldOnBranch(branch lint.Branch) bool {
	hasSession := func(b *bundle.Bundle) bool { return sessionOf(b, o.run) != nil }
	states := branch.Forks
	if len(states) > 0 && !slices.ContainsFunc(states, hasSession) {
		states = branch.Own
	}
	return !slices.ContainsFunc(states, func(b *bundle.Bundle) bool {
		return hasSession(b) && overrideOf(b, o.run) == nil
	})
}

// overrideTopic ties together the findings about the runs that picked one RunSpec.
func overrideTopic(b *bundle.Bundle, run *bundle.Run) lint.Topic {
	return lint.Topic{Path: b.Root, Name: "override " + run.Text(bundle.FieldRunSpec)}
}

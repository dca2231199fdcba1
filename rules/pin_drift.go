package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var _ = register(lint.Rule{
	ID: "pin/drift", Severity: lint.Error, Guarded: true, Hides: []string{"ref/unknown-managed"},
	Summary: "A run's pin asks for less than the RunSpec that it names, or claims a newer version than that has.",
	Reason: "Either the pin was forged along with its digest, which `wisk check` cannot see, or the RunSpec was " +
		"tightened without a new version. " +
		"A run that a change adds is judged by the RunSpec and its parents as they are now, as they stood where the " +
		"branch forked, or as a commit of the branch had them without asking for less. " +
		"For older runs, earlier versions and tracked parents are not compared, since they may have moved on.",
	OnWisk: func(p *lint.BundlePass) {
		eachPinnedSpec(p.Bundle, func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run) {
			always := driftOfAnyRun(p, spec, pin)
			ifAdded := sync.OnceValue(func() lint.Phrase { return driftOfNewRun(p.Bundle, spec, pin) })
			for _, run := range runs {
				switch {
				case always.Code != "":
					p.Report(driftFinding(p.Bundle, run, spec, always))
				case p.IsAdded(run.Record) && ifAdded().Code != "":
					finding := driftFinding(p.Bundle, run, spec, ifAdded())
					finding.Help = undoRebase + "; otherwise " + restorePin(p.Bundle, run)
					finding.Recheck = func(branch lint.Branch) bool { return !wasInForce(branch, spec.ID, pin) }
					p.Report(finding)
				}
			}
		})
	},
})

// A rebase leaves no commit with the RunSpec that an honest run was started under.
const undoRebase = "if this branch was rebased after the run started, go back to the commit before that " +
	"(`git reflog` shows it), and merge the default branch instead"

func driftFinding(b *bundle.Bundle, run *bundle.Run, spec *bundle.Record, difference lint.Phrase) lint.Finding {
	pin := run.Pin.Spec
	finding := lint.Finding{
		Place:   lint.At(run.Record, bundle.FieldPinSnapshot),
		Value:   pin.Digest + difference.Code,
		Message: fmt.Sprintf("the pin of %s %s %s", quote(spec.ID), lint.Shorten(pin.Version), difference.Text),
		Help:    restorePin(b, run),
		// This is the topic that ref/unknown-managed gives to an unknown version.
		Topic: lint.Topic{Path: b.Root, Name: spec.ID + " " + pin.Version},
	}
	if spec.Origin == bundle.Tracked {
		finding.Topic = specTopic(spec)
		finding.Help = "if the RunSpec was tightened after this run started, raise its version; otherwise " +
			finding.Help
		finding.Related = []lint.Related{{Place: lint.At(spec, bundle.FieldVersion), Message: "the RunSpec"}}
	}
	return finding
}

// driftOfAnyRun says what is wrong with a pin, however old its run is.
func driftOfAnyRun(p *lint.BundlePass, spec *bundle.Record, pin *bundle.PinnedSpec) lint.Phrase {
	difference := drift(p.Bundle, spec, pin, false)
	if difference.Code != "" || isTracked(spec) {
		return difference
	}
	lapses := pin.Shortfall(p.Contracts(spec, false)...)
	// Runs that were pinned to a tracked copy are not the fault of the change that removes the copy.
	wasTracked := func(change *bundle.Change) bool { return isTracked(change.Old.ByID(spec.ID, bundle.RunSpec)) }
	if lapses == nil || slices.ContainsFunc(p.Changes, wasTracked) {
		return lint.Phrase{}
	}
	return describeShortfall(lapses)
}

// driftOfNewRun says how a pin falls short of its RunSpec as that is now, whatever the versions are.
func driftOfNewRun(b *bundle.Bundle, spec *bundle.Record, pin *bundle.PinnedSpec) lint.Phrase {
	if difference := drift(b, spec, pin, true); difference.Code != "" {
		return difference
	}
	return describeShortfall(pin.Shortfall(b.Contracts(spec, true)...))
}

// hasDrifted reports whether a sound pin falls short of the RunSpec that its run names.
func hasDrifted(p *lint.BundlePass, run *bundle.Run) bool {
	spec := p.Follow(run.Record, bundle.FieldRunSpec)
	if spec == nil {
		return false
	}
	return driftOfAnyRun(p, spec, run.Pin.Spec).Code != "" ||
		p.IsAdded(run.Record) && driftOfNewRun(p.Bundle, spec, run.Pin.Spec).Code != ""
}

func isTracked(r *bundle.Record) bool { return r != nil && r.Origin == bundle.Tracked }

// wasInForce reports whether Wisk could have written a pin at some point of a branch.
func wasInForce(branch lint.Branch, specID string, pin *bundle.PinnedSpec) bool {
	isPinned := func(contract bundle.Contract) bool {
		return contract.Version == pin.Version && pin.Shortfall(contract) == nil
	}
	hasPinned := func(b *bundle.Bundle) bool { return slices.ContainsFunc(contractsOf(b, specID), isPinned) }
	if slices.ContainsFunc(branch.Forks, hasPinned) {
		return true
	}
	return slices.ContainsFunc(branch.Own, func(own *bundle.Bundle) bool {
		return hasPinned(own) && isNoWeakerThanForks(own, specID, branch.Forks)
	})
}

// isNoWeakerThanForks reports whether a commit of the branch can vouch for a pin. Its author could otherwise weaken a
// RunSpec or a parent, start a run, and restore the file in the next commit.
func isNoWeakerThanForks(own *bundle.Bundle, specID string, forks []*bundle.Bundle) bool {
	for _, spec := range own.Lineage(own.ByID(specID, bundle.RunSpec)) {
		var published []bundle.Contract
		for _, fork := range forks {
			published = append(published, contractsOf(fork, spec.ID)...)
		}
		if bundle.LeastShortfall(own.Contracts(spec, true), published) != nil {
			return false
		}
	}
	return len(forks) > 0
}

func contractsOf(b *bundle.Bundle, specID string) []bundle.Contract {
	return b.Contracts(b.ByID(specID, bundle.RunSpec), true)
}

// drift says how a pin is weaker than its RunSpec. It says nothing if some known release of that version agrees.
func drift(b *bundle.Bundle, spec *bundle.Record, pin *bundle.PinnedSpec, withTrackedParents bool) lint.Phrase {
	var difference lint.Phrase
	for _, release := range b.Releases(spec) {
		for _, contract := range b.Effective(release, withTrackedParents) {
			hasVersion := contract.Version != "" && (release.Has(bundle.FieldVersion) || withTrackedParents)
			order := bundle.CompareVersions(pin.Version, contract.Version)
			switch {
			case contract.Version == pin.Version && (pin.Version != "" || withTrackedParents):
				difference = describeShortfall(pin.Shortfall(contract))
				if difference.Code == "" {
					return difference
				}
			case isTracked(release) && hasVersion && order > 0:
				difference.Text = "is of a later version than the tracked RunSpec, " + quote(contract.Version)
				difference.Code = "is of a later version than the tracked RunSpec, " + lint.QuoteCode(contract.Version)
			case pin.Version == "" && contract.Version != "" && withTrackedParents:
				difference.Text = "has no version, though the RunSpec has"
				difference.Code = "has no version, though the RunSpec has"
			case isTracked(release) && order == 0 && pin.Version != "":
				difference = describeShortfall(pin.Shortfall(contract)) // "1.0" for "1.0.0" is no way around
			}
		}
	}
	return difference
}

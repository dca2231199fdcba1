package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// restorePin is the help of the pin rules. None has a fix: a recomputed digest would erase the evidence.
const restorePin = "restore the pin as Wisk wrote it (`git log -p` on this file shows it); do not recompute it"

// pinCheck returns the field at fault and a message; "" if it finds nothing.
type pinCheck func(run *bundle.Run, pin bundle.Pin) (field bundle.Field, message string)

// onUnsoundPins runs a check on each run whose pin is there and does not hold together.
func onUnsoundPins(check pinCheck) func(*lint.BundlePass) {
	return onRuns(func(p *lint.BundlePass, run *bundle.Run) {
		if !run.Pin.Present || run.Pin.Sound {
			return
		}
		if field, message := check(run, run.Pin); message != "" {
			// The snapshot is part of the value, so that more tampering with a faulty pin is a new finding.
			p.Report(lint.Finding{
				Place:   lint.At(run.Record, field),
				Value:   run.Text(field) + run.Text(bundle.FieldPinSnapshot),
				Message: message,
				Help:    restorePin,
			})
		}
	})
}

var _ = register(lint.Rule{
	ID: "pin/incomplete", Severity: lint.Error, Guarded: true, Hides: []string{"pin/*"},
	Summary: "A run has some, but not all, of `run_spec_version`, `run_spec_digest` and `run_spec_snapshot`.",
	Reason: "Wisk writes all three at once. " +
		"Without the snapshot it treats the run as unpinned, and holds it to whatever the RunSpec says today.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (bundle.Field, string) {
		absent := slices.DeleteFunc(slices.Clone(pinFields), func(field bundle.Field) bool {
			switch {
			case run.Text(field) != "":
				return true
			case field == bundle.FieldPinSnapshot:
				return run.HasFaultyValue(field)
			case field == bundle.FieldPinVersion: // a snapshot without a version needs none
				return pin.Spec != nil && pin.Spec.Fault == "" && pin.Spec.Version == ""
			}
			return false
		})
		if len(absent) == 0 {
			return bundle.Field{}, ""
		}
		return absent[0], "the pin has no " + strings.Join(bundle.Names(absent), " and no ")
	}),
})

var _ = register(lint.Rule{
	ID:       "pin/digest",
	Severity: lint.Error,
	Guarded:  true,
	Hides:    []string{"pin/snapshot", "pin/version", "pin/identity"},
	Summary:  "`run_spec_digest` is not the SHA-256 of the stored snapshot.",
	Reason:   "The contract that the run is held to was edited after Wisk pinned it.",
	OnWisk: onUnsoundPins(func(_ *bundle.Run, pin bundle.Pin) (bundle.Field, string) {
		if pin.Spec == nil || pin.Digest == "" || pin.Digest == pin.Spec.Digest {
			return bundle.Field{}, ""
		}
		return bundle.FieldPinDigest, fmt.Sprintf("the snapshot hashes to %s, but the run says %s",
			pin.Spec.Digest, quote(pin.Digest))
	}),
})

var _ = register(lint.Rule{
	ID: "pin/snapshot", Severity: lint.Error, Guarded: true, Hides: []string{"pin/version", "pin/identity"},
	Summary: "The snapshot is not a JSON object, or one of its lists is not a list.",
	Reason:  "Wisk cannot read a contract from it, so the run can never pass `wisk check`.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (bundle.Field, string) {
		switch {
		case pin.Spec == nil && run.HasFaultyValue(bundle.FieldPinSnapshot):
			return bundle.FieldPinSnapshot, "the snapshot is not stored as one string of JSON"
		case pin.Spec != nil && pin.Spec.Fault != "":
			return bundle.FieldPinSnapshot, "the snapshot " + pin.Spec.Fault
		}
		return bundle.Field{}, ""
	}),
})

var _ = register(lint.Rule{
	ID: "pin/version", Severity: lint.Error, Guarded: true, Hides: []string{"pin/identity"},
	Summary: "`run_spec_version` differs from the snapshot's `version`.",
	Reason:  "The run claims another version of its contract than the one that it holds.",
	OnWisk: onUnsoundPins(func(_ *bundle.Run, pin bundle.Pin) (bundle.Field, string) {
		if pin.Spec == nil || pin.Spec.Fault != "" || pin.Version == pin.Spec.Version {
			return bundle.Field{}, ""
		}
		return bundle.FieldPinVersion, fmt.Sprintf("the run says version %s, but its snapshot is of version %s",
			quote(pin.Version), quote(pin.Spec.Version))
	}),
})

var _ = register(lint.Rule{
	ID: "pin/identity", Severity: lint.Error, Guarded: true, Hides: []string{"ref/unknown-managed"},
	Summary: "`run_spec` differs from the snapshot's `id`.",
	Reason:  "The run names one contract and holds another.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (bundle.Field, string) {
		if pin.Spec == nil || pin.Spec.IsOf(run.Record) {
			return bundle.Field{}, ""
		}
		return bundle.FieldRunSpec, fmt.Sprintf("the run names %s, but its snapshot is of %s",
			quote(run.Text(bundle.FieldRunSpec)), quote(pin.Spec.ID))
	}),
})

// pinnedAs is a snapshot, with the RunSpec that a run names beside it.
type pinnedAs struct {
	name     string
	snapshot *bundle.PinnedSpec
}

var runsByPin = bundle.Derive(func(b *bundle.Bundle) map[pinnedAs][]*bundle.Run {
	groups := map[pinnedAs][]*bundle.Run{}
	for _, run := range b.Runs() {
		if run.Pin.Sound {
			key := pinnedAs{run.Text(bundle.FieldRunSpec), run.Pin.Spec}
			groups[key] = append(groups[key], run)
		}
	}
	return groups
})

// eachPinnedSpec visits the runs with a sound pin, grouped by their snapshot and the RunSpec that they name.
func eachPinnedSpec(b *bundle.Bundle, visit func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run)) {
	for pinned, runs := range runsByPin.Of(b) {
		if spec := b.Follow(runs[0].Record, bundle.FieldRunSpec); spec != nil && !spec.Unreadable {
			visit(spec, pinned.snapshot, runs)
		}
	}
}

var _ = register(lint.Rule{
	ID: "pin/drift", Severity: lint.Error, Guarded: true,
	Summary: "The snapshot asks for less than the RunSpec of that id and version, or its version is above the " +
		"tracked RunSpec's.",
	Reason: "Either the pin was forged along with its digest, which `wisk check` cannot see, or the RunSpec was " +
		"tightened without a new version. " +
		"What a tracked parent contributes is compared only for runs that a change adds, since the parent may have " +
		"moved on.",
	OnWisk: func(p *lint.BundlePass) {
		eachPinnedSpec(p.Bundle, func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run) {
			always := drift(p.Bundle, spec, pin, false)
			ifAdded := sync.OnceValue(func() lint.Phrase { return drift(p.Bundle, spec, pin, true) })
			parent := p.Parent(spec)
			for _, run := range runs {
				difference := always
				if always.Code == "" && (parent != nil || pin.Version == "") && p.IsAdded(run.Record) {
					difference = ifAdded()
				}
				if difference.Code == "" {
					continue
				}
				finding := lint.Finding{
					Place: lint.At(run.Record, bundle.FieldPinSnapshot),
					Value: pin.Digest + difference.Code,
					Topic: specTopic(spec),
					Message: fmt.Sprintf("the pin of %s %s %s",
						quote(spec.ID), lint.Shorten(pin.Version), difference.Text),
					Help: restorePin,
				}
				if spec.Origin == bundle.Tracked {
					finding.Help = "if the RunSpec was tightened, raise its version; otherwise " + restorePin
					finding.Related = []lint.Related{
						{Place: lint.At(spec, bundle.FieldVersion), Message: "the RunSpec"},
					}
				}
				p.Report(finding)
			}
		})
	},
})

// drift says how a pin is weaker than its RunSpec. It says nothing if some known release of that version agrees.
func drift(b *bundle.Bundle, spec *bundle.Record, pin *bundle.PinnedSpec, withTrackedParents bool) lint.Phrase {
	var difference lint.Phrase
	for _, release := range b.Releases(spec) {
		isTracked := release.Origin == bundle.Tracked
		for _, contract := range b.Effective(release, withTrackedParents) {
			hasVersion := contract.Version != "" && (release.Has(bundle.FieldVersion) || withTrackedParents)
			order := bundle.CompareVersions(pin.Version, contract.Version)
			switch {
			case contract.Version == pin.Version && (pin.Version != "" || withTrackedParents):
				difference = shortfall(&pin.Contract, &contract)
				if difference.Code == "" {
					return difference
				}
			case isTracked && hasVersion && order > 0:
				difference.Text = "is of a later version than the tracked RunSpec, " + quote(contract.Version)
				difference.Code = "is of a later version than the tracked RunSpec, " + lint.QuoteCode(contract.Version)
			case pin.Version == "" && contract.Version != "" && withTrackedParents:
				difference.Text = "has no version, though the RunSpec has"
				difference.Code = "has no version, though the RunSpec has"
			case isTracked && order == 0 && pin.Version != "":
				difference = shortfall(&pin.Contract, &contract) // "1.0" for "1.0.0" is no way around
			}
		}
	}
	return difference
}

func shortfall(pinned, current *bundle.Contract) lint.Phrase {
	var texts, codes []string
	for _, required := range current.Required {
		if !slices.Contains(pinned.Required, required) {
			texts = append(texts, "lacks the required "+describeRequirement(required))
			codes = append(codes, "lacks the required "+required.Type+" of kind "+lint.QuoteCode(required.Kind))
		}
	}
	if len(current.Allowed) > 0 && len(pinned.Allowed) == 0 {
		texts = append(texts, "allows any result state")
		codes = append(codes, "allows any result state")
	}
	for _, state := range pinned.Allowed {
		if !current.Allows(state) {
			texts = append(texts, "also allows the result state "+quote(state))
			codes = append(codes, "also allows the result state "+lint.QuoteCode(state))
		}
	}
	const mostShown = 6
	if len(texts) > mostShown {
		texts = append(texts[:mostShown], "more")
	}
	const mostInCode = 6 // frozen, like the codes
	if len(codes) > mostInCode {
		codes = append(codes[:mostInCode], "more")
	}
	return lint.Phrase{Text: strings.Join(texts, " and "), Code: strings.Join(codes, " and ")}
}

func describeRequirement(r bundle.Requirement) string { return r.Type + " of kind " + quote(r.Kind) }

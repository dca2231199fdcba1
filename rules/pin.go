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

// onUnsoundPins runs a check on each run whose pin is there and does not hold together.
func onUnsoundPins(check func(run *bundle.Run, pin bundle.Pin) (key, message string)) func(*lint.BundlePass) {
	return onRuns(func(p *lint.BundlePass, run *bundle.Run) {
		if !run.Pin.Present || run.Pin.Sound {
			return
		}
		if key, message := check(run, run.Pin); message != "" {
			// The snapshot is part of the value, so that more tampering with a faulty pin is a new finding.
			p.Report(lint.Finding{Place: lint.At(run.Record, key), Value: run.Text(key) + run.Text(bundle.PinSnapshot), Message: message, Help: restorePin})
		}
	})
}

var _ = register(lint.Rule{
	ID: "pin/incomplete", Severity: lint.Error, Guarded: true, Hides: []string{"pin/*"},
	Summary: "A run has some, but not all, of `run_spec_version`, `run_spec_digest` and `run_spec_snapshot`.",
	Reason:  "Wisk writes all three at once. Without the snapshot it treats the run as unpinned, and holds it to whatever the RunSpec says today.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (string, string) {
		absent := slices.DeleteFunc(slices.Clone(pinFields), func(key string) bool {
			return run.Text(key) != "" || key == bundle.PinSnapshot && run.Malformed(key) || key == bundle.PinVersion && pin.Spec != nil && pin.Spec.Fault == "" && pin.Spec.Version == ""
		})
		if len(absent) == 0 {
			return "", ""
		}
		return absent[0], "the pin has no " + strings.Join(absent, " and no ")
	}),
})

var _ = register(lint.Rule{
	ID: "pin/digest", Severity: lint.Error, Guarded: true, Hides: []string{"pin/snapshot", "pin/version", "pin/identity"},
	Summary: "`run_spec_digest` is not the SHA-256 of the stored snapshot.",
	Reason:  "The contract that the run is held to was edited after Wisk pinned it.",
	OnWisk: onUnsoundPins(func(_ *bundle.Run, pin bundle.Pin) (string, string) {
		if pin.Spec == nil || pin.Digest == "" || pin.Digest == pin.Spec.Digest {
			return "", ""
		}
		return bundle.PinDigest, fmt.Sprintf("the snapshot hashes to %s, but the run says %s", pin.Spec.Digest, quote(pin.Digest))
	}),
})

var _ = register(lint.Rule{
	ID: "pin/snapshot", Severity: lint.Error, Guarded: true, Hides: []string{"pin/version", "pin/identity"},
	Summary: "The snapshot is not a JSON object, or one of its lists is not a list.",
	Reason:  "Wisk cannot read a contract from it, so the run can never pass `wisk check`.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (string, string) {
		switch {
		case pin.Spec == nil && run.Malformed(bundle.PinSnapshot):
			return bundle.PinSnapshot, "the snapshot is not stored as one string of JSON"
		case pin.Spec != nil && pin.Spec.Fault != "":
			return bundle.PinSnapshot, "the snapshot " + pin.Spec.Fault
		}
		return "", ""
	}),
})

var _ = register(lint.Rule{
	ID: "pin/version", Severity: lint.Error, Guarded: true, Hides: []string{"pin/identity"},
	Summary: "`run_spec_version` differs from the snapshot's `version`.",
	Reason:  "The run claims another version of its contract than the one that it holds.",
	OnWisk: onUnsoundPins(func(_ *bundle.Run, pin bundle.Pin) (string, string) {
		if pin.Spec == nil || pin.Spec.Fault != "" || pin.Version == pin.Spec.Version {
			return "", ""
		}
		return bundle.PinVersion, fmt.Sprintf("the run says version %s, but its snapshot is of version %s", quote(pin.Version), quote(pin.Spec.Version))
	}),
})

var _ = register(lint.Rule{
	ID: "pin/identity", Severity: lint.Error, Guarded: true, Hides: []string{"ref/unknown-managed"},
	Summary: "`run_spec` differs from the snapshot's `id`.",
	Reason:  "The run names one contract and holds another.",
	OnWisk: onUnsoundPins(func(run *bundle.Run, pin bundle.Pin) (string, string) {
		if pin.Spec == nil || pin.Spec.IsOf(run.Record) {
			return "", ""
		}
		return "run_spec", fmt.Sprintf("the run names %s, but its snapshot is of %s", quote(run.Text("run_spec")), quote(pin.Spec.ID))
	}),
})

// eachPinnedSpec visits the runs with a sound pin, grouped by their snapshot and the RunSpec that they name.
func eachPinnedSpec(b *bundle.Bundle, visit func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run)) {
	type key struct {
		name string
		pin  *bundle.PinnedSpec
	}
	groups := bundle.Derived(b, "runs by pin", func() map[key][]*bundle.Run {
		groups := map[key][]*bundle.Run{}
		for _, run := range b.Runs() {
			if k := (key{run.Text("run_spec"), run.Pin.Spec}); run.Pin.Sound {
				groups[k] = append(groups[k], run)
			}
		}
		return groups
	})
	for k, runs := range groups {
		if spec := b.Follow(runs[0].Record, "run_spec"); spec != nil && !spec.Broken {
			visit(spec, k.pin, runs)
		}
	}
}

var _ = register(lint.Rule{
	ID: "pin/drift", Severity: lint.Error, Guarded: true,
	Summary: "The snapshot asks for less than the RunSpec of that id and version, or its version is above the tracked RunSpec's.",
	Reason: "Either the pin was forged along with its digest, which `wisk check` cannot see, or the RunSpec was tightened without a new version. " +
		"What a tracked parent contributes is compared only for runs that a change adds, since the parent may have moved on.",
	OnWisk: func(p *lint.BundlePass) {
		eachPinnedSpec(p.Bundle, func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run) {
			always, ifAdded := drift(p.Bundle, spec, pin, false), sync.OnceValue(func() string { return drift(p.Bundle, spec, pin, true) })
			parent, _ := p.Parent(spec)
			for _, run := range runs {
				difference := always
				if always == "" && (parent != nil || pin.Version == "") && p.IsAdded(run.Record) {
					difference = ifAdded()
				}
				if difference == "" {
					continue
				}
				finding := lint.Finding{
					Place: lint.At(run.Record, bundle.PinSnapshot), Value: pin.Digest + difference, Topic: specTopic(spec),
					Message: fmt.Sprintf("the pin of %s %s %s", quote(spec.ID), lint.Shorten(pin.Version), difference), Help: restorePin,
				}
				if spec.Origin == bundle.Tracked {
					finding.Help = "if the RunSpec was tightened, raise its version; otherwise " + restorePin
					finding.Related = []lint.Related{{Place: lint.At(spec, "version"), Message: "the RunSpec"}}
				}
				p.Report(finding)
			}
		})
	},
})

// drift says how a pin is weaker than its RunSpec; "" if some known release of that version agrees with it.
func drift(b *bundle.Bundle, spec *bundle.Record, pin *bundle.PinnedSpec, withTrackedParents bool) string {
	difference := ""
	for _, release := range b.Releases(spec) {
		for _, contract := range b.Effective(release, withTrackedParents) {
			switch {
			case contract.Version == pin.Version && (pin.Version != "" || withTrackedParents):
				if difference = shortfall(&pin.Contract, &contract); difference == "" {
					return ""
				}
			case release.Origin == bundle.Tracked && contract.Version != "" && (release.Has("version") || withTrackedParents) && bundle.CompareVersions(pin.Version, contract.Version) > 0:
				difference = "is of a later version than the tracked RunSpec, " + quote(contract.Version)
			case pin.Version == "" && contract.Version != "" && withTrackedParents:
				difference = "has no version, though the RunSpec has"
			case release.Origin == bundle.Tracked && bundle.CompareVersions(pin.Version, contract.Version) == 0 && pin.Version != "":
				difference = shortfall(&pin.Contract, &contract) // "1.0" for "1.0.0" is no way around
			}
		}
	}
	return difference
}

func shortfall(pinned, current *bundle.Contract) string {
	var differences []string
	for _, required := range current.Required {
		if !slices.Contains(pinned.Required, required) {
			differences = append(differences, "lacks the required "+describeRequirement(required))
		}
	}
	if len(current.Allowed) > 0 && len(pinned.Allowed) == 0 {
		differences = append(differences, "allows any result state")
	}
	for _, state := range pinned.Allowed {
		if !current.Allows(state) {
			differences = append(differences, "also allows the result state "+quote(state))
		}
	}
	const mostShown = 6
	if len(differences) > mostShown {
		differences = append(differences[:mostShown], "more")
	}
	return strings.Join(differences, " and ")
}

func describeRequirement(r bundle.Requirement) string { return r.Type + " of kind " + quote(r.Kind) }

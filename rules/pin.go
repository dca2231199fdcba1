package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// restorePin is the help of the pin rules. None has a fix: a recomputed digest would erase the evidence.
func restorePin(b *bundle.Bundle, run *bundle.Run) string {
	history := "`git log -p` on this file"
	if source.IsShellWord(run.Path) {
		history = "`git log -p -- :/" + run.Path + "`"
	}
	return "restore the pin as Wisk wrote it (" + history + " shows it), and never write one by hand; " +
		"if no commit has it and the run is not published yet, " + startAgain(b, run.Record)
}

// startAgain is the help for a run that is not published yet, and cannot be put right.
func startAgain(b *bundle.Bundle, run *bundle.Record) string {
	return "remove the run with its records, and do its work in a run from " + restartCommand(b, run)
}

// restartCommand starts another run of the same session type.
func restartCommand(b *bundle.Bundle, run *bundle.Record) string {
	return wisk.Start(b, run.Text(bundle.FieldSessionType)).InText()
}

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
				Help:    restorePin(p.Bundle, run),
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

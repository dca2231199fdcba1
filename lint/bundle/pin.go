package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// Pin is a run's copy of the RunSpec that it started under.
type Pin struct {
	Version, Digest string
	// Spec is nil if the run has no snapshot.
	Spec *PinnedSpec
	// Present is true if the run has any part of a pin. Sound is true if the parts agree.
	Present, Sound bool
}

// PinnedSpec is a parsed snapshot. Runs with the same snapshot share one.
type PinnedSpec struct {
	Contract
	// Digest is the true digest of the snapshot.
	Digest string
	// Fault says why the snapshot is not a RunSpec; "" if it is one.
	Fault string
}

func (b *Bundle) readPin(run *Record) Pin {
	pin := Pin{Version: run.Text(FieldPinVersion), Digest: run.Text(FieldPinDigest)}
	if digest := run.Text(factSnapshotDigest); digest != "" {
		parse := func() *PinnedSpec { return parseSnapshot(run.Text(FieldPinSnapshot), digest) }
		pin.Spec = b.pinnedSpecs.Get(digest, parse)
		isIntact := pin.Spec.Digest == pin.Digest && pin.Spec.Fault == ""
		pin.Sound = isIntact && pin.Spec.Version == pin.Version && pin.Spec.IsOf(run)
	}
	pin.Present = pin.Spec != nil || pin.Version != "" || pin.Digest != "" || run.HasFaultyValue(FieldPinSnapshot)
	return pin
}

// IsOf reports whether the snapshot is of the RunSpec that a run names. One without an id is of any.
func (s *PinnedSpec) IsOf(run *Record) bool {
	return s.ID == "" || s.ID == run.Text(FieldRunSpec) || run.Faulty(FieldRunSpec)
}

func digestOfSnapshot(snapshot string) string {
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(snapshot), len(snapshot))) // which only reads them
	return "sha256:" + hex.EncodeToString(sum[:])
}

func parseSnapshot(snapshot, digest string) *PinnedSpec {
	spec := &PinnedSpec{Digest: digest}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(snapshot), &fields); err != nil || fields == nil {
		spec.Fault = "is not a JSON object"
		if !json.Valid([]byte(snapshot)) {
			spec.Fault = fmt.Sprintf("is not JSON: %v", err)
		}
		return spec
	}
	text := func(raw json.RawMessage) (text string) {
		if json.Unmarshal(raw, &text) != nil {
			return string(raw)
		}
		return text
	}
	spec.ID, spec.Version = text(fields["id"]), text(fields["version"])
	spec.fill(func(field Field) []string {
		var items []json.RawMessage
		raw, present := fields[field.name]
		isList := json.Unmarshal(raw, &items) == nil && items != nil
		if present && !isList && string(raw) != `""` {
			spec.Fault = cmp.Or(spec.Fault, fmt.Sprintf("has a %s that is not a list", field.name))
		}
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = text(item)
		}
		return texts
	})
	return spec
}

// CompareVersions orders versions by their numbers, so that 1.10 follows 1.9 and 1.0-rc1 precedes 1.0.
func CompareVersions(a, b string) int {
	split := func(version string) (release []string, suffix string) {
		version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "+")
		version, suffix, _ = strings.Cut(version, "-")
		release = strings.Split(version, ".")
		for len(release) > 1 && strings.Trim(release[len(release)-1], "0") == "" {
			release = release[:len(release)-1]
		}
		return release, suffix
	}
	byNumber := func(a, b string) int {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}
	releaseA, suffixA := split(a)
	releaseB, suffixB := split(b)
	if order := slices.CompareFunc(releaseA, releaseB, byNumber); order != 0 {
		return order
	}
	if suffixA == "" || suffixB == "" {
		return len(suffixB) - len(suffixA)
	}
	parts := func(suffix string) []string { return strings.Split(strings.ReplaceAll(suffix, "-", "."), ".") }
	return slices.CompareFunc(parts(suffixA), parts(suffixB), byNumber)
}

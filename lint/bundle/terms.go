package bundle

// AccessPolicy is the type of the records that say what a session may touch.
const AccessPolicy = "AccessPolicy"

// The fields that lead from a run to what its session type asks.
var (
	FieldSessionType  = NewField("session_type", LoopRun)
	FieldSessionSpec  = NewField("run_spec", SessionType)
	FieldAccessPolicy = NewField("access_policy", SessionType)
)

// Terms are the records that say what a RunSpec, a session type or an AccessPolicy asks. Either may be nil.
type Terms struct{ Spec, Policy *Record }

// TermsOf returns the terms of a record. Those of a session type may be inherited.
func (b *Bundle) TermsOf(r *Record) Terms {
	switch {
	case r == nil:
		return Terms{}
	case r.Type == RunSpec:
		return Terms{Spec: r}
	case r.Type == AccessPolicy:
		return Terms{Policy: r}
	default:
		return Terms{Spec: b.followInherited(r, FieldSessionSpec), Policy: b.followInherited(r, FieldAccessPolicy)}
	}
}

// followInherited is Follow for a field that comes from the nearest ancestor that sets it.
func (b *Bundle) followInherited(r *Record, field Field) *Record {
	for _, ancestor := range b.Lineage(r) {
		if b.sets(ancestor, field) {
			return b.Follow(ancestor, field)
		}
	}
	return nil
}

// Contracts is Effective for every release of a RunSpec: the installed one first, then the known ones from the oldest.
// There are none for a RunSpec that is nil or unreadable.
func (b *Bundle) Contracts(spec *Record, withTracked bool) []Contract {
	var contracts []Contract
	for _, release := range b.Releases(spec) {
		contracts = append(contracts, b.Effective(release, withTracked)...)
	}
	return contracts
}

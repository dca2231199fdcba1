package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// termsChange compares what the RunSpecs, session types and policies of two sides ask.
type termsChange struct {
	*bundle.Change
	// isOnOldestWisk is true if the published runs show that no newer Wisk is in use.
	isOnOldestWisk bool
}

func newTermsChange(change *bundle.Change) *termsChange {
	runs := change.Old.Runs()
	return &termsChange{change, len(runs) > 0 && !slices.ContainsFunc(runs, (*bundle.Run).WasStartedSince04)}
}

// namesOf returns the names by which Wisk finds a record: its id, and its path without the extension.
func namesOf(b *bundle.Bundle, r *bundle.Record) []string {
	return []string{r.ID, strings.TrimSuffix(source.Relative(r.Path, b.Root), ".md")}
}

// recordsAtStake returns the old side's records of a type that are tracked, or whose id a tracked record now has.
func (c *termsChange) recordsAtStake(recordType string) []*bundle.Record {
	var names []string
	for _, r := range c.Old.OfType(recordType) {
		names = append(names, r.ID)
	}
	for _, r := range c.New.OfType(recordType) {
		names = append(names, namesOf(c.New, r)...)
	}
	var records []*bundle.Record
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if was := c.Old.ByID(name, recordType); was != nil && !was.Unreadable {
			records = append(records, was)
		}
	}
	return records
}

// added returns the records of a type whose id the old side lacks.
func (c *termsChange) added(recordType string) []*bundle.Record {
	isOld := func(r *bundle.Record) bool { return c.Old.ByID(r.ID, recordType) != nil }
	return slices.DeleteFunc(slices.Clone(c.New.OfType(recordType)), isOld)
}

// inPlaceOf returns the record that Wisk now finds under an old record's id, or nil.
func (c *termsChange) inPlaceOf(was *bundle.Record) *bundle.Record {
	for _, r := range c.New.OfType(was.Type) {
		if slices.Contains(namesOf(c.New, r), was.ID) {
			return r
		}
	}
	return c.New.ByID(was.ID, was.Type)
}

// isReplacement reports whether an added record is an old one under another id, in the same file.
func (c *termsChange) isReplacement(r *bundle.Record) bool {
	was := c.Old.TrackedAt(r.Path)
	return was != nil && was.Type == r.Type && c.inPlaceOf(was) == nil
}

// isUpgrade reports whether `wisk upgrade` has replaced a managed RunSpec that the bundle tracks.
func (c *termsChange) isUpgrade(was, now *bundle.Record) bool {
	if was.Type != bundle.RunSpec || !isTracked(was) || !isTracked(now) {
		return false
	}
	isNewer := bundle.CompareVersions(now.Text(bundle.FieldVersion), was.Text(bundle.FieldVersion)) > 0
	return isNewer && c.Old.IsRelease(was) && c.New.IsRelease(now)
}

// ownLapses is lapses without those that come from a record's parent, RunSpec or policy, which are reported there.
func (c *termsChange) ownLapses(was *bundle.Record) []bundle.Lapse {
	terms := c.Old.TermsOf(was)
	var inherited []bundle.Lapse
	for _, origin := range []*bundle.Record{c.Old.Parent(was), terms.Spec, terms.Policy} {
		// In a cycle, each record would leave it to the next.
		if origin != nil && !slices.Contains(c.Old.Lineage(origin), was) {
			inherited = append(inherited, c.lapses(origin)...)
		}
	}
	return slices.DeleteFunc(c.lapses(was), func(lapse bundle.Lapse) bool { return slices.Contains(inherited, lapse) })
}

// lapses returns what an old record asked and the new side does not. A record that is gone may live on under a new
// id, or in its parent.
func (c *termsChange) lapses(was *bundle.Record) []bundle.Lapse {
	if now := c.inPlaceOf(was); now != nil {
		return c.shortfall(now, c.Old, was)
	}
	heirs := append(c.added(was.Type), nil)
	if parent := c.Old.Parent(was); parent != nil {
		heirs = append(heirs, c.inPlaceOf(parent))
	}
	var shortfalls [][]bundle.Lapse
	for _, heir := range heirs {
		shortfalls = append(shortfalls, c.shortfall(heir, c.Old, was))
	}
	return bundle.Fewest(shortfalls)
}

// shortfall returns what a record of the new side lacks of another record on some side. A nil record asks nothing.
func (c *termsChange) shortfall(r *bundle.Record, side *bundle.Bundle, other *bundle.Record) []bundle.Lapse {
	terms, wanted := c.New.TermsOf(r), side.TermsOf(other)
	if restsOnUnreadable(c.Change, r, terms.Spec, terms.Policy) {
		return nil // that is an error already
	}
	contracts := []bundle.Contract{{}}
	if terms.Spec != nil {
		contracts = c.New.Contracts(terms.Spec, true)
	}
	others := side.Contracts(wanted.Spec, true)
	if c.isOnOldestWisk && len(others) > 1 {
		others = others[:1]
	}
	return append(bundle.LeastShortfall(contracts, others), bundle.PolicyShortfall(terms.Policy, wanted.Policy)...)
}

// restsOnUnreadable reports whether one of some records, or an ancestor of one, can no longer be read.
func restsOnUnreadable(change *bundle.Change, records ...*bundle.Record) bool {
	b := change.New
	return slices.ContainsFunc(records, func(r *bundle.Record) bool {
		if lineage := b.Lineage(r); lineage != nil {
			r = b.Parent(lineage[len(lineage)-1])
		}
		return isTracked(r) && r.Unreadable && !hadFaultBefore(change, r)
	})
}

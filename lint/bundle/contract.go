package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Requirement is a kind of component that a run must have.
type Requirement struct{ Type, Kind string }

// Contract is what a RunSpec asks of a run.
type Contract struct {
	ID, Version string
	Required    []Requirement
	// Allowed are the permitted result states; none means any.
	Allowed []string
}

func (c *Contract) fill(list func(Field) []string) {
	seen := map[Requirement]bool{}
	for _, requirable := range RequirableTypes() {
		for _, kind := range list(requirable.Field) {
			requirement := Requirement{requirable.Type, kind}
			if !seen[requirement] {
				seen[requirement] = true
				c.Required = append(c.Required, requirement)
			}
		}
	}
	c.Allowed = list(FieldAllowedStates)
}

// OwnContract returns what a RunSpec's own frontmatter asks, without its parents.
func OwnContract(spec *Record) Contract {
	contract := Contract{ID: spec.ID, Version: spec.Text(FieldVersion)}
	contract.fill(spec.Texts)
	return contract
}

// Allows reports whether the contract permits a result state.
func (c *Contract) Allows(state string) bool {
	return len(c.Allowed) == 0 || slices.Contains(c.Allowed, state)
}

// Releases returns the versions of a record that may be in force: itself if it is tracked, else that of each
// known Wisk release.
func (b *Bundle) Releases(r *Record) []*Record {
	if r == nil || r.Unreadable {
		return nil
	}
	if r.Origin == Tracked {
		return []*Record{r}
	}
	isNoRelease := func(other *Record) bool { return other.Type != r.Type || other.Unreadable }
	return slices.DeleteFunc(b.WithID(r.ID), isNoRelease)
}

// Effective returns a RunSpec's contract with its parents applied, once for each release of a managed parent.
// Unless withTracked is set, a tracked parent ends the chain: it may have changed since a run pinned it.
func (b *Bundle) Effective(spec *Record, withTracked bool) []Contract {
	return effectiveContracts.Of(b, effectiveKey{spec, withTracked})
}

type effectiveKey struct {
	spec        *Record
	withTracked bool
}

var effectiveContracts = DeriveByKey(func(b *Bundle, key effectiveKey) []Contract {
	var contracts []Contract
	seen := map[string]bool{key.spec.ID: true}
	var climb func(chain []*Record)
	climb = func(chain []*Record) {
		parent := b.Parent(chain[len(chain)-1])
		if parent == nil || parent.Unreadable || seen[parent.ID] || parent.Origin == Tracked && !key.withTracked {
			contracts = append(contracts, b.inherit(chain))
			return
		}
		seen[parent.ID] = true
		for _, release := range b.Releases(parent) {
			climb(append(chain, release))
		}
		delete(seen, parent.ID)
	}
	climb([]*Record{key.spec})
	return contracts
})

// inherit merges a chain from child to root: required kinds add up, and any other field is the nearest one's.
func (b *Bundle) inherit(chain []*Record) Contract {
	contract := Contract{ID: chain[0].ID}
	for _, spec := range chain {
		contract.Version = cmp.Or(contract.Version, spec.Text(FieldVersion))
	}
	contract.fill(func(field Field) (texts []string) {
		for _, spec := range slices.Backward(chain) {
			if field == FieldAllowedStates && len(texts) > 0 && b.sets(spec, field) {
				texts = nil
			}
			// Several kinds in one string are anybody's guess.
			if !spec.HasFaultyValue(field) || !strings.ContainsAny(spec.Text(field), ", ") {
				texts = append(texts, spec.Texts(field)...)
			}
		}
		return texts
	})
	return contract
}

// sets reports whether a record has a field at all. A blank one is no fact, yet it clears what a parent gives.
func (b *Bundle) sets(r *Record, field Field) bool {
	return r.Has(field) || r.Origin == Tracked && b.Document(r.Path).Front.Get(field.name) != nil
}

// Lineage returns a record and then its ancestors, as far as they can be read.
func (b *Bundle) Lineage(r *Record) []*Record {
	var lineage []*Record
	for r != nil && !r.Unreadable && !slices.Contains(lineage, r) {
		lineage = append(lineage, r)
		r = b.Parent(r)
	}
	return lineage
}

// IsRelease reports whether a tracked RunSpec is a known Wisk's own, in the place where `wisk init` puts it.
func (b *Bundle) IsRelease(spec *Record) bool {
	own := OwnContract(spec)
	return slices.ContainsFunc(assets.Catalogue().Records, func(managed assets.ManagedRecord) bool {
		if managed.ID != spec.ID || source.Join(b.Root, managed.Path) != spec.Path {
			return false
		}
		release := synthesize(b.Context, Catalogued, spec.Path, managed.Type, managed.ID, managed.Fields)
		released := OwnContract(release)
		hasSameParent := spec.Text(FieldParentSpec) == release.Text(FieldParentSpec)
		return own.Version == released.Version && hasSameParent && own.Shortfall(released) == nil
	})
}

// Contract returns what a run is held to: its pin, or else the release of its RunSpec that it comes closest to.
// It is nil if the pin is unsound or the RunSpec unknown.
func (b *Bundle) Contract(run *Run) *Contract {
	if run.Pin.Sound {
		return &run.Pin.Spec.Contract
	}
	if run.Pin.Present {
		return nil
	}
	var closest *Contract
	shortfall := func(c *Contract) int {
		count := len(run.Missing(c))
		if outcome := run.Outcome(); outcome != nil && !c.Allows(outcome.Text(FieldResultState)) {
			count++
		}
		return count
	}
	for _, release := range b.Releases(b.Follow(run.Record, FieldRunSpec)) {
		if contract := OwnContract(release); closest == nil || shortfall(&contract) < shortfall(closest) {
			closest = &contract
		}
	}
	return closest
}

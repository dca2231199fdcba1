package bundle

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
)

// AllowedStates is the field of a RunSpec that limits an outcome's result_state.
const AllowedStates = "allowed_result_states"

// Requirement is a kind of component that a run must have.
type Requirement struct{ Type, Kind string }

// Contract is what a RunSpec asks of a run.
type Contract struct {
	ID, Version string
	Required    []Requirement
	// Allowed are the permitted result states; none means any.
	Allowed []string
}

var requirableTypes = sync.OnceValue(func() []*assets.Schema {
	return []*assets.Schema{assets.Type("RunReading"), assets.Type(RunGoal), assets.Type(RunEvidence), assets.Type(RunCheck)}
})

func (c *Contract) fill(list func(key string) []string) {
	seen := map[Requirement]bool{}
	for _, definition := range requirableTypes() {
		for _, kind := range list(definition.Traits.RequiredBy) {
			if requirement := (Requirement{definition.Title, kind}); !seen[requirement] {
				seen[requirement], c.Required = true, append(c.Required, requirement)
			}
		}
	}
	c.Allowed = list(AllowedStates)
}

// OwnContract returns what a RunSpec's own frontmatter asks, without its parents.
func OwnContract(spec *Record) Contract {
	contract := Contract{ID: spec.ID, Version: spec.Text("version")}
	contract.fill(spec.Texts)
	return contract
}

// Allows reports whether the contract permits a result state.
func (c *Contract) Allows(state string) bool {
	return len(c.Allowed) == 0 || slices.Contains(c.Allowed, state)
}

// Releases returns the versions of a record that may be in force: itself if it is tracked, else that of each known Wisk release.
func (b *Bundle) Releases(r *Record) []*Record {
	if r == nil || r.Broken {
		return nil
	}
	if r.Origin == Tracked {
		return []*Record{r}
	}
	return slices.DeleteFunc(b.WithID(r.ID), func(other *Record) bool { return other.Type != r.Type || other.Broken })
}

// Effective returns a RunSpec's contract with its parents applied, once for each release of a managed parent.
// Unless withTracked is set, a tracked parent ends the chain: it may have changed since a run pinned it.
func (b *Bundle) Effective(spec *Record, withTracked bool) []Contract {
	type key struct {
		spec        *Record
		withTracked bool
	}
	return Derived(b, key{spec, withTracked}, func() []Contract {
		var contracts []Contract
		var climb func(chain []*Record, seen map[string]bool)
		climb = func(chain []*Record, seen map[string]bool) {
			last := chain[len(chain)-1]
			parent, _ := b.Parent(last)
			if parent == nil || parent.Broken || seen[parent.ID] || parent.Origin == Tracked && !withTracked {
				contracts = append(contracts, inherit(chain))
				return
			}
			seen[parent.ID] = true
			for _, release := range b.Releases(parent) {
				climb(append(chain, release), seen)
			}
			delete(seen, parent.ID)
		}
		climb([]*Record{spec}, map[string]bool{spec.ID: true})
		return contracts
	})
}

// inherit merges a chain from child to root: required kinds add up, and any other field is the nearest one's.
func inherit(chain []*Record) Contract {
	contract := Contract{ID: chain[0].ID}
	for _, spec := range chain {
		contract.Version = cmp.Or(contract.Version, spec.Text("version"))
	}
	contract.fill(func(key string) (texts []string) {
		for _, spec := range slices.Backward(chain) {
			if key == AllowedStates && spec.Has(key) {
				texts = nil
			}
			if !spec.Malformed(key) || !strings.ContainsAny(spec.Text(key), ", ") { // several kinds in one string are anybody's guess
				texts = append(texts, spec.Texts(key)...)
			}
		}
		return texts
	})
	return contract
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
		if outcome := run.Outcome(); outcome != nil && !c.Allows(outcome.Text("result_state")) {
			count++
		}
		return count
	}
	for _, release := range b.Releases(b.Follow(run.Record, "run_spec")) {
		if contract := OwnContract(release); closest == nil || shortfall(&contract) < shortfall(closest) {
			closest = &contract
		}
	}
	return closest
}

package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
)

// Lapse is one thing that a contract or a policy asks for, and another does not.
type Lapse struct {
	Kind LapseKind
	// Name is the type of a required component, or else the key of a field.
	Name, Value string
}

// LapseKind is a way of asking for less.
type LapseKind uint8

// The values of LapseKind.
const (
	// NotRequired is a kind of component that a run can do without.
	NotRequired LapseKind = iota
	// Unlimited is a list of what is allowed that is gone or empty, and AlsoAllowed a value that is new in one.
	Unlimited
	AlsoAllowed
	// Lowered is a strict Value that gave way to a looser one.
	Lowered
)

// Shortfall returns what the contract lacks of the one among others that it comes closest to.
// It is nil if the contract asks for no less than one of them, or if there are none.
func (c *Contract) Shortfall(others ...Contract) []Lapse {
	return LeastShortfall([]Contract{*c}, others)
}

// LeastShortfall is Contract.Shortfall for a RunSpec that may stand for any of several contracts.
func LeastShortfall(contracts, others []Contract) []Lapse {
	var shortfalls [][]Lapse
	for _, contract := range contracts {
		for _, other := range others {
			shortfalls = append(shortfalls, contract.lacks(other))
		}
	}
	return Fewest(shortfalls)
}

// Fewest returns the first of the shortest lists; nil if there are none.
func Fewest(shortfalls [][]Lapse) []Lapse {
	if len(shortfalls) == 0 {
		return nil
	}
	return slices.MinFunc(shortfalls, func(a, b []Lapse) int { return len(a) - len(b) })
}

func (c *Contract) lacks(other Contract) []Lapse {
	var lapses []Lapse
	for _, required := range other.Required {
		if !slices.Contains(c.Required, required) {
			lapses = append(lapses, Lapse{NotRequired, required.Type, required.Kind})
		}
	}
	if len(other.Allowed) == 0 {
		return lapses
	}
	return append(lapses, widening(FieldAllowedStates.name, assets.LimitNames, c.Allowed, other.Allowed)...)
}

// PolicyShortfall returns what a policy allows beyond another. A nil policy allows everything.
func PolicyShortfall(policy, other *Record) []Lapse {
	if other == nil || other.Definition == nil {
		return nil
	}
	var facts Facts
	if policy != nil {
		facts = policy.Facts
	}
	var lapses []Lapse
	for _, name := range other.Definition.FieldNames() {
		field, property := Field{name}, other.Definition.Properties[name]
		switch {
		case property.Limit == "" || !other.Has(field):
		case property.Limit == assets.LimitRank:
			if max(slices.Index(property.Enum, facts.Text(field)), 0) < slices.Index(property.Enum, other.Text(field)) {
				lapses = append(lapses, Lapse{Lowered, name, other.Text(field)})
			}
		default:
			lapses = append(lapses, widening(name, property.Limit, facts.Texts(field), other.Texts(field))...)
		}
	}
	return lapses
}

// widening compares two lists of what is allowed.
func widening(name string, limit assets.Limit, allowed, others []string) []Lapse {
	if len(allowed) == 0 && len(others) > 0 {
		return []Lapse{{Kind: Unlimited, Name: name}}
	}
	var lapses []Lapse
	for _, value := range allowed {
		covers := func(other string) bool {
			return other == value || limit == assets.LimitPaths && isWithin(value, other)
		}
		if !slices.ContainsFunc(others, covers) {
			lapses = append(lapses, Lapse{AlsoAllowed, name, value})
		}
	}
	return lapses
}

// isWithin reports whether a path or a pattern names nothing outside a folder, which may end in "/**".
func isWithin(inner, folder string) bool {
	inner = path.Clean(inner)
	folder = path.Clean(strings.TrimSuffix(folder, "/**"))
	if folder == "." || folder == "**" {
		return !path.IsAbs(inner) && !strings.HasPrefix(inner+"/", "../") && !strings.HasPrefix(inner, "~")
	}
	return strings.HasPrefix(inner+"/", strings.TrimSuffix(folder, "/")+"/")
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// reportUncomparableTerms keeps the repair of an unreadable record from covering a change to what it asks.
func reportUncomparableTerms(p *lint.ChangePass, pair bundle.Pair) {
	name := pair.Old.Type + " " + quote(pair.Old.ID)
	if pair.New == nil {
		place := lint.AtRecord(pair.Old)
		place.Gone = true
		message := "the " + name + " is gone, and nothing shows what it asked"
		p.Report(weakening(place, nil, message, "restore and repair it"))
		return
	}
	before, fixed, after := p.Old.Read(pair.Old.Path), p.AsFixed(pair.Old), p.New.Read(pair.New.Path)
	var changed, values []string
	for _, key := range keysOfTerms(pair.Old) {
		now := after.SalvageWords(key)
		if !slices.Equal(now, before.SalvageWords(key)) && !slices.Equal(now, fixed.SalvageWords(key)) {
			changed = append(changed, key)
			values = append(values, now...)
		}
	}
	if changed == nil {
		return
	}
	message := "the " + name + " could not be read before, so this change to its " + lint.List(changed) +
		" may ask for less"
	const help = "only repair it in this branch, and change what it asks in a later one"
	finding := weakening(lint.AtKey(pair.New, changed[0]), nil, message, help)
	finding.Value = lint.Digest(slices.Concat(changed, values)...)
	p.Report(finding)
}

// keysOfTerms returns the keys that decide what a record asks, and of whom.
func keysOfTerms(r *bundle.Record) []string {
	named := bundle.Names(append(contractFields(), bundle.FieldSessionSpec, bundle.FieldAccessPolicy))
	return slices.DeleteFunc(r.Definition.FieldNames(), func(key string) bool {
		field := r.Definition.Properties[key]
		inherits := field.Reference != nil && field.Reference.Inherits
		return key != "id" && field.Limit == "" && !inherits && !slices.Contains(named, key)
	})
}

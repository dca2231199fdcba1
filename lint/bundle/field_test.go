package bundle

import (
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/assets"
)

func TestLookUpFieldRefusesWhatIsNoFact(t *testing.T) {
	for _, c := range []struct{ recordType, name, want string }{
		{RunCheck, "kinds", `the nearest is "kind"`},
		{"RunChek", "kind", `the nearest is "RunCheck"`},
		{RunCheck, "procedure", "do not keep"},
		{RunCheck, "id", "Record.ID"},
		{SkillEvaluation, "metrics", "a mapping"},
	} {
		_, err := LookUpField(c.recordType, c.name)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s of %s: got %v, want %q", c.name, c.recordType, err, c.want)
		}
	}
}

func TestTraitsNameFieldsOfTheirTypes(t *testing.T) {
	for _, definition := range assets.Types() {
		traits := definition.Traits
		check := func(recordType string, names ...string) {
			for _, name := range names {
				if _, err := LookUpField(recordType, name); name != "" && err != nil {
					t.Errorf("a trait of %s: %v", definition.Title, err)
				}
			}
		}
		check(RunSpec, traits.RequiredBy)
		check(LoopRun, traits.ListedIn)
		check(definition.Title, traits.CitesIn, traits.UsesSkillIn, traits.StartMark, traits.CloseMark)
		check(definition.Title, slices.Concat(traits.SealedWith, traits.ArchivedWith)...)
		if traits.RequiredBy != "" {
			check(definition.Title, FieldKind.Name(), FieldRun.Name())
		}
		for copied, original := range traits.CopiedByMigration {
			check(definition.Title, copied, original)
		}
		// These are compared in the documents, so the facts need not keep them.
		for _, name := range traits.RoutineEdits {
			if definition.Properties[name] == nil {
				t.Errorf("%s has no field %s", definition.Title, name)
			}
		}
	}
}

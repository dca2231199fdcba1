package bundle

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Field is the handle by which a rule asks for a fact. It is a struct so that a mistyped string does not compile.
// Two handles of one name are equal.
type Field struct{ name string }

// Name returns the field's key in the frontmatter.
func (f Field) Name() string { return f.name }

// declaration is one call of NewField or NewLeadField.
type declaration struct {
	name  string
	types []string
}

var (
	declarations []declaration
	// keptWhole and keptLead hold, by type, the names of the fields that handles ask for.
	keptWhole, keptLead = map[string][]string{}, map[string][]string{}
	// fieldsAreChecked is set once it is too late to declare a field.
	fieldsAreChecked atomic.Bool
)

// NewField declares a field of some Wisk types, and makes the facts of those types keep it in full.
// Call it at package level. CheckFields reports a type that lacks the field.
func NewField(name string, types ...string) Field { return declare(keptWhole, name, types) }

// NewLeadField is NewField for a long text of which only the start is needed. Read it with Facts.Lead.
func NewLeadField(name string, types ...string) Field { return declare(keptLead, name, types) }

func declare(kept map[string][]string, name string, types []string) Field {
	if fieldsAreChecked.Load() {
		panic("the field " + name + " has to be declared at package level, before any file is read")
	}
	declarations = append(declarations, declaration{name, types})
	for _, recordType := range types {
		kept[recordType] = append(kept[recordType], name)
	}
	return Field{name}
}

// keepOf returns how much the facts keep of a type's field: the most that its schema or any handle asks for.
func keepOf(definition *assets.Schema, name string, field *assets.Schema) assets.Keep {
	switch {
	case field.Keep == assets.KeepWhole || slices.Contains(keptWhole[definition.Title], name):
		return assets.KeepWhole
	case slices.Contains(keptLead[definition.Title], name):
		return assets.KeepLead
	default:
		return field.Keep
	}
}

// LookUpField returns the handle for a key that comes from data or from a document.
// It fails if the type has no such field, or if the facts do not keep it.
func LookUpField(recordType, name string) (Field, error) {
	if err := checkField(recordType, name); err != nil {
		return Field{}, err
	}
	definition := assets.Type(recordType)
	if keepOf(definition, name, definition.Properties[name]) == assets.KeepNone {
		return Field{}, fmt.Errorf("the facts do not keep %q of %s; declare it with NewField", name, recordType)
	}
	return Field{name}, nil
}

// TraitField is LookUpField for a key that a trait in assets names. That is the program's own, so a wrong one panics.
func TraitField(recordType, name string) Field {
	field, err := LookUpField(recordType, name)
	if err != nil {
		panic(err)
	}
	return field
}

// CheckFields reports the declared fields that their types lack. It does the work once.
func CheckFields() error { return checkFieldsOnce() }

var checkFieldsOnce = sync.OnceValue(func() error {
	fieldsAreChecked.Store(true)
	var faults []error
	for _, declared := range declarations {
		if len(declared.types) == 0 {
			faults = append(faults, fmt.Errorf("the field %q is declared without a type", declared.name))
		}
		for _, recordType := range declared.types {
			faults = append(faults, checkField(recordType, declared.name))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return fmt.Errorf("a rule of this build declares a wrong field: %w", err)
	}
	return nil
})

func checkField(recordType, name string) error {
	definition := assets.Type(recordType)
	if definition == nil {
		nearest, _ := suggest.Nearest(recordType, assets.TypeNames(), math.MaxInt)
		return fmt.Errorf("the field %q is of the unknown type %q; the nearest is %q", name, recordType, nearest)
	}
	field := definition.Properties[name]
	switch {
	case field == nil:
		nearest, _ := suggest.Nearest(name, definition.FieldNames(), math.MaxInt)
		return fmt.Errorf("%s has no field %q; the nearest is %q", recordType, name, nearest)
	case name == "id" || name == "type":
		return fmt.Errorf("the field %q of %s is no fact; use Record.ID or Record.Type", name, recordType)
	case slices.Contains(field.Type, "object"):
		return fmt.Errorf("the field %q of %s is a mapping, and facts hold only texts", name, recordType)
	}
	return nil
}

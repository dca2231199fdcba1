package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// DeclaredField is what a team's declarations say of one field of a type.
type DeclaredField struct {
	Name, Description, DeclaredIn string
	IsRequired                    bool
	Choices                       []string
}

// Fields lists the fields that are declared for a document. One that several files declare is listed for each.
func (d *Declared) Fields(recordType, path string) []DeclaredField {
	var fields []DeclaredField
	for _, c := range d.schemasOf(recordType, path) {
		fields = append(fields, c.fields()...)
	}
	if !d.HasSpec(recordType) {
		return fields
	}
	s := d.specs[TypeSlug(recordType)]
	for _, name := range slices.Concat(s.required.tabled, s.required.listed) {
		fields = append(fields, DeclaredField{Name: name, DeclaredIn: s.path, IsRequired: true})
	}
	for _, table := range s.tables {
		for _, column := range table.Columns {
			field := DeclaredField{Name: column.Name, DeclaredIn: s.tablePath, IsRequired: column.NotNull}
			fields = append(fields, field)
		}
	}
	return fields
}

// fields follows a `$ref`, and does not look into alternatives.
func (c configured) fields() []DeclaredField {
	var fields []DeclaredField
	root := referredTo(c.schema)
	for _, name := range slices.Sorted(maps.Keys(root.Properties)) {
		property := referredTo(root.Properties[name])
		field := DeclaredField{Name: name, DeclaredIn: c.path, IsRequired: slices.Contains(root.Required, name)}
		field.Description = cmp.Or(root.Properties[name].Description, property.Description)
		for _, choice := range property.Enum {
			field.Choices = append(field.Choices, fmt.Sprint(choice))
		}
		fields = append(fields, field)
	}
	for _, name := range root.Required {
		if root.Properties[name] == nil {
			fields = append(fields, DeclaredField{Name: name, DeclaredIn: c.path, IsRequired: true})
		}
	}
	return fields
}

func referredTo(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Ref != nil && schema.Properties == nil && schema.Enum == nil {
		return schema.Ref
	}
	return schema
}

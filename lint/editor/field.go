package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// field is what is known of one key of the frontmatter.
type field struct {
	name string
	// takes says, in a sentence or two, what its value is.
	takes      string
	isRequired bool
	choices    []string
	// refersTo are the types of the records that it may name.
	refersTo []string
}

var typeField = field{
	name:       "type",
	takes:      "The kind of document. It decides which other fields apply.",
	isRequired: true,
}

var okfFields = []field{
	{name: "title", takes: "The name under which the document is listed."},
	{name: "description", takes: "One sentence on what the document holds."},
	{name: "resource", takes: "The URL or the path of the thing that the document describes."},
	{name: "tags", takes: "A list of keywords."},
	{name: "status", takes: "How far the document is in its life.", choices: []string{"draft", "stable", "deprecated"}},
	{
		name:  "sources",
		takes: "A list of what the document rests on. Each entry has a `resource`, and an `id` for footnotes.",
	},
	{name: "generated", takes: "Who wrote the document, and when: `{by: ACTOR, at: TIME}`."},
	{name: "verified", takes: "Who confirmed the document, and when: `{by: ACTOR, at: TIME}`, or a list of those."},
	{name: "stale_after", takes: "The time after which the content cannot be trusted."},
}

var skillFields = []field{
	{name: "name", takes: "The name of the skill's folder: lower-case letters, digits and hyphens.", isRequired: true},
	{
		name:       "description",
		takes:      "What the skill does and when to use it. An agent picks a skill by this.",
		isRequired: true,
	},
	{name: "license", takes: "The name of a licence, or of the file that holds it."},
	{name: "compatibility", takes: "What the skill needs of its surroundings, in up to 500 characters."},
	{name: "metadata", takes: "A mapping of any further keys to texts."},
	{name: "allowed-tools", takes: "The tools that the skill may use without asking, between spaces."},
}

// fieldsOf returns the fields that the page may have if it is of a type, the required ones first.
func (p *Page) fieldsOf(recordType string) []field {
	switch {
	case source.Base(p.record.Path) == forge.SkillFile && recordType == "":
		return skillFields
	case p.isInSkill || bundle.IsReserved(p.record.Path):
		return nil
	}
	fields := []field{typeField}
	definition := p.definitionOf(recordType)
	if definition != nil {
		for _, name := range definition.FieldNames() {
			fields = append(fields, wiskField(definition, name))
		}
	}
	for _, declared := range p.bundle.Declared.Fields(recordType, p.record.Path) {
		takes := strings.TrimSpace(declared.Description + " Declared in " + declared.DeclaredIn + ".")
		fields = append(fields, field{
			name: declared.Name, takes: takes, isRequired: declared.IsRequired, choices: declared.Choices,
		})
	}
	if definition == nil {
		fields = append(fields, okfFields...)
	}
	return requiredFirst(fields)
}

func (p *Page) definitionOf(recordType string) *assets.Schema {
	if !p.bundle.Wisk {
		return nil
	}
	return assets.Type(recordType)
}

// requiredFirst also keeps only the first field of each name.
func requiredFirst(fields []field) []field {
	var required, optional []field
	isListed := map[string]bool{}
	for _, f := range fields {
		switch {
		case isListed[f.name]:
		case f.isRequired:
			required = append(required, f)
		default:
			optional = append(optional, f)
		}
		isListed[f.name] = true
	}
	return append(required, optional...)
}

func wiskField(definition *assets.Schema, name string) field {
	property := definition.Properties[name]
	f := field{name: name, isRequired: slices.Contains(definition.Required, name), choices: property.Enum}
	switch {
	case property.Reference != nil && property.IsList():
		f.takes = "A list of ids, each of a " + lint.Choices(property.Reference.To) + "."
	case property.Reference != nil:
		f.takes = "The id of a " + lint.Choices(property.Reference.To) + "."
	case property.IsList():
		f.takes = "A list of texts."
	case property.Enum == nil:
		f.takes = "Takes " + cmp.Or(property.Description, "text") + "."
	}
	if property.Reference != nil {
		f.refersTo = property.Reference.To
	}
	if schema.IsBoolean(property) {
		f.choices = []string{"true", "false"}
	}
	if property.RemovedIn != "" {
		f.takes += " Wisk " + property.RemovedIn + " no longer writes it."
	}
	return f
}

func (p *Page) fieldNamed(name, recordType string) (field, bool) {
	fields := p.fieldsOf(recordType)
	at := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
	if at < 0 {
		return field{}, false
	}
	return fields[at], true
}

func (f field) describe() string {
	need := "Optional."
	if f.isRequired {
		need = "Required."
	}
	if f.choices != nil {
		need += " One of " + lint.Choices(f.choices) + "."
	}
	return strings.TrimSpace(need + " " + f.takes)
}

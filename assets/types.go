package assets

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// Schema is the part of JSON Schema that the Wisk types use, with its x-wisk annotations.
type Schema struct {
	Dialect     string             `json:"$schema"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Defs        map[string]*Schema `json:"$defs"`
	Ref         string             `json:"$ref"`
	Type        TypeList           `json:"type"`
	Enum        []string           `json:"enum"`
	Pattern     string             `json:"pattern"`
	Format      string             `json:"format"`
	Items       *Schema            `json:"items"`
	MinItems    int                `json:"minItems"`
	Required    []string           `json:"required"`
	Properties  map[string]*Schema `json:"properties"`
	AllOf       []*Schema          `json:"allOf"`
	AnyOf       []*Schema          `json:"anyOf"`
	If          *Schema            `json:"if"`
	Then        *Schema            `json:"then"`
	Else        *Schema            `json:"else"`

	Traits    Traits     `json:"x-wisk"`
	Reference *Reference `json:"x-wisk-ref"`
	Keep      Keep       `json:"x-wisk-keep"`
	Limit     Limit      `json:"x-wisk-limit"`
	// RemovedIn is the release whose migration drops the field.
	RemovedIn string `json:"x-wisk-removed"`

	// references are the fields of a type that refer to records.
	references []namedReference
}

type namedReference struct {
	field string
	*Reference
}

// TypeList is JSON Schema's "type": one name, or several.
type TypeList []string

// UnmarshalJSON implements json.Unmarshaler.
func (t *TypeList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*t = TypeList{string(bytes.Trim(data, `"`))}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// Traits are what sets a record type apart, beyond its fields.
type Traits struct {
	// IdentifiedBy is the field whose presence shows that a record of this type is Wisk's, and not a namesake.
	IdentifiedBy string `json:"identifiedBy"`
	// Component marks the parts of a run. ListedIn is the field of a 0.3 run that lists them, and
	// RequiredBy the field of a RunSpec that asks for their kinds.
	Component  bool   `json:"component"`
	ListedIn   string `json:"listedIn"`
	RequiredBy string `json:"requiredBy"`
	// CitedOnlyInRun marks the components that those of another run may not cite.
	CitedOnlyInRun bool `json:"citedOnlyInRun"`
	// CitesIn is the field that lists a record's sources. The body of such a record cites sources too.
	CitesIn string `json:"citesIn"`
	// Source marks the types that knowledge can rest on.
	Source bool `json:"source"`
	// UsesSkillIn is the field that names a skill that was followed.
	UsesSkillIn string `json:"usesSkillIn"`
	// Traced marks the types whose ids `wisk-lint trace` suggests.
	Traced bool `json:"traced"`
	// Rank orders the types wherever they are listed, as in what a run lacks. Those without one come last.
	Rank int `json:"rank"`

	// A record never changes if its type is Sealed, or once its status is in SealedWhen.
	Sealed     bool     `json:"sealed"`
	SealedWhen []string `json:"sealedWhen"`
	// SealedWith are the fields that show a record to be sealed when its status cannot be read.
	SealedWith []string `json:"sealedWith"`
	// RoutineEdits are the fields that Wisk changes while a record is not sealed.
	RoutineEdits []string `json:"routineEdits"`
	// ArchivedWith are the fields that archiving adds.
	ArchivedWith []string `json:"archivedWith"`

	// StartMark and CloseMark are fields that only Wisk 0.4 and later write, when they start and close a run.
	StartMark string `json:"startMark"`
	CloseMark string `json:"closeMark"`
	// CopiedByMigration maps a field that `wisk migrate` adds to the one whose value it takes.
	CopiedByMigration map[string]string `json:"copiedByMigration"`
}

// Keep says how much of a field the rules that look across files need. A rule can ask for more: see
// bundle.NewField.
type Keep string

// The values of Keep.
const (
	KeepWhole Keep = ""
	KeepNone  Keep = "none"
	KeepLead  Keep = "lead"
)

// Limit says how a field of a policy restricts a session, and so which of two values asks for less.
type Limit string

// The values of Limit.
const (
	// LimitRank is an enum whose values go from the loosest to the strictest.
	LimitRank Limit = "rank"
	// LimitNames is a list of all that is allowed. Without it, anything is.
	LimitNames Limit = "names"
	// LimitPaths is LimitNames for paths, each of which also allows what lies below it.
	LimitPaths Limit = "paths"
)

// Match is the set of spellings that a reference may use.
type Match string

// The values of Match, from the strictest.
const (
	// MatchExact is the canonical id only.
	MatchExact Match = "exact"
	// MatchLookup adds the path in the bundle, with or without ".md".
	MatchLookup Match = "lookup"
	// MatchLoose adds relative paths and Markdown links: the runtime never resolves such a field.
	MatchLoose Match = "loose"
	// MatchLineage adds URLs.
	MatchLineage Match = "lineage"
)

// Reference says what a field refers to.
type Reference struct {
	To    []string `json:"to"`
	Match Match    `json:"match"`
	// Managed marks a field in which a newer Wisk may name a managed record that the catalogue lacks.
	Managed bool `json:"managed"`
	// Inherits marks the field that names a parent.
	Inherits bool `json:"inherits"`
	// OnlyWhen is the status from which the target has to exist.
	OnlyWhen string `json:"onlyWhen"`
}

// IsList reports whether a field takes only a list.
func (s *Schema) IsList() bool { return s != nil && len(s.Type) == 1 && s.Type[0] == "array" }

// ReferenceIn returns what a field of the type refers to, or nil. It is asked for every value, and beats a map.
func (s *Schema) ReferenceIn(field string) *Reference {
	for i := range s.references {
		if s.references[i].field == field {
			return s.references[i].Reference
		}
	}
	return nil
}

// FieldNames returns the names of a type's fields, sorted.
func (s *Schema) FieldNames() []string { return slices.Sorted(maps.Keys(s.Properties)) }

// Cites reports whether the type's records cite their sources.
func (s *Schema) Cites() bool { return s != nil && s.Traits.CitesIn != "" }

// ParentField returns the field that names the record that a type's records inherit from, or "".
func (s *Schema) ParentField() string {
	for name, field := range s.Properties {
		if field.Reference != nil && field.Reference.Inherits {
			return name
		}
	}
	return ""
}

const commonFile = "common.json"

var common = sync.OnceValue(func() *Schema { return decode[Schema]("types/" + commonFile) })

var types = sync.OnceValue(func() map[string]func() *Schema {
	entries, _ := files.ReadDir("types") // embedded, so it exists
	loaders := map[string]func() *Schema{}
	for _, entry := range entries {
		if entry.Name() != commonFile {
			name := strings.TrimSuffix(entry.Name(), ".json")
			loaders[name] = sync.OnceValue(func() *Schema { return loadType(entry.Name()) })
		}
	}
	return loaders
})

// loadType reads a type, and folds the common definitions into the fields that refer to them.
func loadType(file string) *Schema {
	schema := decode[Schema]("types/" + file)
	for name, field := range schema.Properties {
		if field.Ref != "" {
			folded := *common().Defs[strings.TrimPrefix(field.Ref, commonFile+"#/$defs/")]
			folded.Reference, folded.RemovedIn, folded.MinItems = field.Reference, field.RemovedIn, field.MinItems
			folded.Limit = field.Limit
			*field = folded
		}
		if field.Reference != nil {
			schema.references = append(schema.references, namedReference{name, field.Reference})
		}
	}
	return schema
}

// Type returns the schema of a Wisk type, or nil.
func Type(name string) *Schema {
	if load := types()[name]; load != nil {
		return load()
	}
	return nil
}

// TypeNames returns the names of the Wisk types, sorted.
var TypeNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(types())) })

// Types returns the schemas of all Wisk types, by rank and then by name.
var Types = sync.OnceValue(func() []*Schema {
	var all []*Schema
	for _, name := range TypeNames() {
		all = append(all, Type(name))
	}
	rank := func(s *Schema) int { return cmp.Or(s.Traits.Rank, math.MaxInt) }
	slices.SortStableFunc(all, func(a, b *Schema) int { return cmp.Compare(rank(a), rank(b)) })
	return all
})

// TypeNamesWith returns the names of the types that have a trait, in the order of Types.
func TypeNamesWith(has func(*Traits) bool) []string {
	var names []string
	for _, definition := range Types() {
		if has(&definition.Traits) {
			names = append(names, definition.Title)
		}
	}
	return names
}

// TypeSchema returns a Wisk type's JSON Schema as one self-contained document.
func TypeSchema(name string) []byte {
	own := bytes.ReplaceAll(File("types/"+name+".json"), []byte(commonFile), nil)
	_, definitions, _ := bytes.Cut(File("types/"+commonFile), []byte(`"$defs"`))
	return slices.Concat(bytes.TrimSuffix(own, []byte("\n}\n")), []byte(",\n  \"$defs\""), definitions)
}

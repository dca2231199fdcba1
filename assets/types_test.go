package assets

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A keyword that Schema drops would bind jsonschema and not the fast check.
func TestTypesUseOnlyKnownKeywords(t *testing.T) {
	entries, err := files.ReadDir("types")
	if err != nil || len(entries) == 0 {
		t.Fatalf("no types: %v", err)
	}
	for _, entry := range entries {
		decoder := json.NewDecoder(bytes.NewReader(File("types/" + entry.Name())))
		decoder.DisallowUnknownFields()
		var schema Schema
		if err := decoder.Decode(&schema); err != nil {
			t.Errorf("%s: %v", entry.Name(), err)
		}
		for key, field := range schema.Properties {
			kept := Schema{Ref: field.Ref, Reference: field.Reference, RemovedIn: field.RemovedIn, MinItems: field.MinItems}
			kept.Limit = field.Limit
			if field.Ref != "" && !reflect.DeepEqual(*field, kept) {
				t.Errorf("%s: %s has a keyword beside its $ref that loadType drops", entry.Name(), key)
			}
			if field.Reference != nil && slices.ContainsFunc(field.Reference.To, func(name string) bool { return Type(name) == nil }) {
				t.Errorf("%s: %s refers to an unknown type", entry.Name(), key)
			}
		}
		if name := strings.TrimSuffix(entry.Name(), ".json"); entry.Name() != commonFile && Type(name).Title != name {
			t.Errorf("%s has the title %q", entry.Name(), Type(name).Title)
		}
	}
}

package schema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

func TestTheBooleanFieldsAreThoseDeclaredSo(t *testing.T) {
	t.Parallel()
	for _, name := range assets.TypeNames() {
		var written assets.Schema
		if err := json.Unmarshal(assets.TypeSchema(name), &written); err != nil {
			t.Fatal(err)
		}
		for key, field := range assets.Type(name).Properties {
			want := strings.HasSuffix(written.Properties[key].Ref, "/boolean")
			if got := schema.IsBoolean(field); got != want {
				t.Errorf("%s.%s: got %t, want %t", name, key, got, want)
			}
		}
	}
}

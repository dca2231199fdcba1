package schema_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

func TestTypeSlugVectors(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(linttest.Corpus(t), "okf-parser-vectors", "type-spec-slugs.json"))
	if err != nil {
		t.Fatal(err)
	}
	var vectors []map[string]string
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	for _, vector := range vectors {
		if got := schema.TypeSlug(vector["concept_type"]); got != vector["slug"] {
			t.Errorf("%v: got %q", vector, got)
		}
	}
}

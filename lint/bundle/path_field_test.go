package bundle_test

import (
	"slices"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
)

func TestEachPathFieldIsFoundAgainByItsSlot(t *testing.T) {
	front := document.Parse(`---
sources: [{resource: a.md}, text, {resource: "https://example.com/b.md"}, {resource: in prose}, {resource: src/c.py}]
attester: {resource: d}
executor: e.md
computation: ../f
superseded_by: g
resource: example.com/h.html
other: i.md
---
`).Front
	var paths []string
	for slot, value := range bundle.PathFields(front) {
		paths = append(paths, value.Text)
		if slot.In(front) != value {
			t.Errorf("slot %d does not lead to %q", slot, value.Text)
		}
	}
	if want := []string{"a.md", "src/c.py", "d", "../f", "g"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}

package excerpt_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/excerpt"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// eachText visits the string fields of a value, so that a field which Finding gains is tested too.
func eachText(value reflect.Value, name string, visit func(name string, text reflect.Value)) {
	switch value.Kind() {
	case reflect.String:
		visit(name, value)
	case reflect.Slice:
		for i := range value.Len() {
			eachText(value.Index(i), name, visit)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			eachText(value.Field(i), name+"."+value.Type().Field(i).Name, visit)
		}
	}
}

func TestAnAttachedFindingOutlastsItsDocument(t *testing.T) {
	dir := t.TempDir()
	stagetest.OK(t, os.WriteFile(filepath.Join(dir, "a.md"), []byte("one word here\n"), 0o600))
	scratch := document.Borrow()
	text, err := source.New(source.Disk{Root: dir}, "").ReadPathInto(&scratch.Buffer, "a.md")
	stagetest.OK(t, err)
	span := source.Span{Start: 4, End: 8}
	word := span.Of(text)

	finding := lint.Finding{Place: lint.Place{Span: &span}, Related: make([]lint.Related, 1)}
	finding.Suggest = func() string { return word }
	finding.Fix = func(*document.Document) []source.Edit { return []source.Edit{{Span: span, Text: word}} }
	fields := reflect.ValueOf(&finding).Elem()
	eachText(fields, "", func(_ string, text reflect.Value) { text.SetString(word) })
	excerpt.OfText(text, scratch).Attach(&finding)

	clear(scratch.Buffer.Memory())
	stagetest.Equal(t, "the word in the buffer", word, "\x00\x00\x00\x00")
	eachText(fields, "Finding", func(name string, text reflect.Value) { stagetest.Equal(t, name, text.String(), "word") })
	stagetest.Equal(t, "the fix", finding.Fix(nil)[0].Text, "word")
	shown, err := json.Marshal(finding.Excerpt)
	stagetest.OK(t, err)
	if strings.Contains(string(shown), `\u0000`) {
		t.Errorf("the excerpt lies in the buffer: %s", shown)
	}
}

package schema

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
)

var sampleValues = []string{
	"", "~", `""`, `" "`, "word", "12", `" -1_000 "`, `"1\n"`, "1.5", "true", "oFF", "2026-01-05T09:00:00Z", "2026-02-30", "sha256:" + strings.Repeat("a", 64),
	"[]", "[a, b]", `[""]`, "[~]", "[[a]]", "[{a: b}]", "{}", "{a: b}",
}

func parseFront(t *testing.T, text string) *document.Value {
	front, problem := document.ParseYAML(text)
	if problem != nil {
		t.Fatalf("%s: %s", text, problem.Message)
	}
	return front
}

func TestFastCheckAgreesWithJSONSchema(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range assets.TypeNames() {
		definition := assets.Type(name)
		keys := slices.DeleteFunc(definition.FieldNames(), func(key string) bool { return key == "type" })
		fitting := map[string][]string{}
		for _, key := range keys {
			for _, text := range slices.Concat(sampleValues, definition.Properties[key].Enum) {
				if value := parseFront(t, "a: "+text).Get("a"); !value.Blank() && accepts(definition.Properties[key], value, definition) {
					fitting[key] = append(fitting[key], text)
				}
			}
		}
		const records = 2000
		accepted := 0
		for range records {
			// About one field in a record is arbitrary, so that it alone decides the verdict.
			text, dropped := "type: "+name+"\nunknown: [1]\n", random.Float64()
			for _, key := range keys {
				choices := fitting[key]
				switch {
				case random.IntN(len(keys)+1) == 0:
					choices = append([]string{"absent"}, sampleValues...)
				case !slices.Contains(definition.Required, key) && random.Float64() < dropped:
					continue
				}
				if value := choices[random.IntN(len(choices))]; value != "absent" {
					text += key + ": " + value + "\n"
				}
			}
			front := parseFront(t, text)
			fast, violations := accepts(definition, front, definition), explain(definition, front)
			if fast != (len(violations) == 0) {
				t.Fatalf("the fast check says %t, and jsonschema %+v, of:\n%s", fast, violations, text)
			}
			if fast {
				accepted++
			}
		}
		if accepted < records/20 || accepted > records-records/20 {
			t.Errorf("%s: %d of %d records are valid, which tests only one side", name, accepted, records)
		}
	}
}

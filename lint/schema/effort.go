package schema

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// ErrTooMuchEffort is returned for a value that is past the limit on validation.
var ErrTooMuchEffort = errors.New("the schema's alternatives would be tried on the same values too often")

// CheckEffort refuses a validation that would not end in reasonable time. jsonschema tries every alternative
// of an anyOf, so where several of them lead back to the same $ref, its work multiplies with each level of a value.
func CheckEffort(schema *jsonschema.Schema, value *document.Value) error {
	const freeSteps, mostRepeats = 20_000, 100
	e := effort{stepsOfRef: map[application]float64{}}
	steps := e.steps(schema, value)
	if steps > freeSteps+mostRepeats*e.distinctSteps {
		return ErrTooMuchEffort
	}
	return nil
}

// application is one step of a validation: a part of a schema, applied to a part of a value.
type application struct {
	schema *jsonschema.Schema
	value  *document.Value
}

// effort counts steps without repeating any. The counts are floats because they can pass any integer.
type effort struct {
	stepsOfRef    map[application]float64
	distinctSteps float64
}

func (e *effort) steps(s *jsonschema.Schema, value *document.Value) float64 {
	if s == nil {
		return 0
	}
	e.distinctSteps++
	steps := 1.0
	if !allowsShape(s, value) {
		return steps
	}
	for _, target := range refsOf(s) {
		steps += e.stepsBehindRef(target, value)
	}
	for _, branch := range branchesOf(s) {
		if branch != s.Then && branch != s.Else {
			steps += e.steps(branch, value)
		}
	}
	steps += max(e.steps(s.Then, value), e.steps(s.Else, value)) // only one of them is taken
	for i := range value.Items {
		for _, inner := range ofChild(s, value, i) {
			steps += e.steps(inner, &value.Items[i])
		}
	}
	if s.PropertyNames != nil && value.Kind == document.Map {
		steps += float64(len(value.Items)) * e.steps(s.PropertyNames, &document.Value{Kind: document.Text})
	}
	return steps
}

func (e *effort) stepsBehindRef(target *jsonschema.Schema, value *document.Value) float64 {
	key := application{target, value}
	steps, known := e.stepsOfRef[key]
	if !known {
		e.stepsOfRef[key] = 0 // this ends a loop of $refs, which jsonschema reports
		steps = e.steps(target, value)
		e.stepsOfRef[key] = steps
	}
	return steps
}

// allowsShape reports whether a schema's "type" lets the validation go on.
func allowsShape(s *jsonschema.Schema, value *document.Value) bool {
	for _, name := range s.Types {
		if (name == "object") == (value.Kind == document.Map) && (name == "array") == (value.Kind == document.List) {
			return true
		}
	}
	return len(s.Types) == 0
}

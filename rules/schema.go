package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var pinFields = []bundle.Field{bundle.FieldPinVersion, bundle.FieldPinDigest, bundle.FieldPinSnapshot}

// isPinField covers run_spec too: it says what the pin is of.
func isPinField(recordType, key string) bool {
	if recordType != bundle.LoopRun {
		return false
	}
	return key == bundle.FieldRunSpec.Name() || slices.Contains(bundle.Names(pinFields), key)
}

func renameFix(p *lint.FilePass, field *document.Value, key string) func(*document.Document) []source.Edit {
	// A value that the field would refuse shows that the key may be meant as another one. A lone item is fixed next.
	property := p.Definition.Properties[key]
	isLoneItem := field.Kind == document.Text && property.IsList()
	if isPinField(p.Type, key) || !schema.Fits(p.Definition, key, field) && !isLoneItem {
		return nil
	}
	if key == bundle.FieldStatus.Name() && bundle.ClaimsSuccess(p.Type, field.Text) {
		return nil
	}
	// Nor would it do to turn a remark into a reference that names nothing.
	isRemark := func(item document.Value) bool {
		return !strings.Contains(item.Text, "/") || strings.Contains(item.Text, " ")
	}
	isOptionalReference := property.Reference != nil && !slices.Contains(p.Definition.Required, key)
	if isOptionalReference && slices.ContainsFunc(field.Each(), isRemark) {
		return nil
	}
	return lint.Edits(p.Rename(field, key))
}

var _ = register(lint.Rule{
	ID: "schema/required", Severity: lint.Error, MarksField: true, Hides: []string{"schema/misspelled-field"},
	Summary: "A field that the record's Wisk type requires is missing or blank.",
	Reason: "Wisk validates no field when it reads, so the gap surfaces much later. " +
		"Some fields are required only in a state, such as an archived Handoff's `resolution`. " +
		"Inherited fields count as present. `wisk-lint schema TYPE` prints a type's fields.",
	Fix: "Renames a key that is a near miss of the missing one.",
	OnFile: func(p *lint.FilePass) {
		for _, violation := range p.Violations {
			key := violation.Missing
			if key == "" {
				continue
			}
			finding := lint.Finding{
				Place:   p.At(key, p.TypeLine()),
				Topic:   lint.Topic{Path: p.Path, Name: key},
				Message: fmt.Sprintf("%s has no %s", p.Type, key),
				Help:    "add `" + key + "`",
			}
			if blank := p.Front.Get(key); blank != nil {
				finding.Place = p.At(key, blank.Place())
				finding.Message = fmt.Sprintf("%s has a blank %s", p.Type, key)
				finding.Help = "fill it in"
			}
			if condition := schema.Condition(p.Definition, violation); condition != "" {
				finding.Message += ", which it needs " + condition
			}
			if choices := p.Definition.Properties[key].Enum; choices != nil {
				finding.Help += ", with the one that is true: " + lint.Choices(choices)
			}
			if misspelled := p.Misspellings()[key]; misspelled != nil {
				finding.Help = fmt.Sprintf("rename %s to %q", quote(misspelled.Key), key)
				finding.Fix = renameFix(p, misspelled, key)
				finding.Related = []lint.Related{
					{Place: p.At(key, misspelled.KeySpan), Message: "probably misspelled here"},
				}
			}
			p.Report(finding)
		}
	},
})

var _ = register(lint.Rule{
	ID: "schema/value", Severity: lint.Error, MarksField: true,
	Summary: "A field has the wrong shape, is outside its choices, or is not a real timestamp, integer, boolean or " +
		"digest.",
	Reason: "Wisk compares values as exact text: `passed` is not `pass`. " +
		"It reads a lone string in place of a list letter by letter, and crashes on null.",
	Fix: "Corrects letter case and obvious spellings, and turns a lone string into a list of one. " +
		"It never writes `pass` or `achieved`.",
	OnFile: func(p *lint.FilePass) {
		for _, violation := range p.Violations {
			if violation.Missing != "" || violation.Path[0] == bundle.FieldPinSnapshot.Name() {
				// pin/snapshot reports the latter.
				continue
			}
			key, value := violation.Path[0], violation.Value
			field := p.Definition.Properties[key]
			finding := lint.Finding{
				Place:   p.At(key, value.Place()),
				Value:   value.Canonical(),
				Message: violation.Field() + " is " + describe(value),
			}
			switch {
			case len(violation.Path) > 1:
				finding.Message += ", not text"
				finding.Help = "write each item as one value, in quotes if it holds `: `"
			case field.Enum != nil:
				finding.Message += ", not " + lint.Choices(field.Enum)
				finding.Help = "write the one that is true; Wisk compares them exactly"
				meant, isObvious := obviousChoice(value.Text, field.Enum)
				if isObvious && !bundle.ClaimsSuccess(p.Type, meant) {
					finding.Help, finding.Fix = fmt.Sprintf("write %q", meant), lint.Edits(value.Replace(meant))
				}
			case violation.Keyword == "minItems":
				finding.Message, finding.Help = key+" is empty", "give it at least one item"
			case field.IsList():
				finding.Message += ", not a list"
				finding.Help = "write it as `[a, b]`, or as `[]` for none"
				if isOneItem(field, value.Text) {
					finding.Fix = lint.Edits(p.Enlist(value))
				}
			default:
				shapes := map[string]string{"string": "text", "object": "a mapping"}
				expected := cmp.Or(field.Description, shapes[field.Type[0]])
				finding.Message, finding.Help = finding.Message+", not "+expected, "write it as "+expected
			}
			p.Report(finding)
		}
	},
})

// isOneItem reports whether text in place of a list is plainly not meant as several items. Joined ids are split next.
func isOneItem(field *assets.Schema, text string) bool {
	switch {
	case strings.ContainsAny(strings.TrimSpace(text), "\n") || strings.HasPrefix(text, "-"):
		return false
	case field.Reference != nil:
		return true
	default:
		return !strings.ContainsAny(text, ",[") && (field.Keep == assets.KeepNone || !strings.Contains(text, " "))
	}
}

// obviousChoice returns the choice that a value is an inflection or a slip of.
func obviousChoice(text string, choices []string) (string, bool) {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsSpace(r) && r != '_' && r != '-' }
	if strings.ContainsFunc(text, isMark) {
		return "", false // "!pass" and "pass?" mean something else
	}
	folded := suggest.Fold(text)
	for _, choice := range choices {
		stem := suggest.Fold(choice)
		ending, inflected := strings.CutPrefix(folded, stem)
		if inflected && slices.Contains([]string{"", "d", "ed", "s", "es", "ing", "ure", "ful"}, ending) {
			return choice, true
		}
	}
	return suggest.NearMiss(text, choices)
}

var _ = register(lint.Rule{
	ID: "schema/misspelled-field", Severity: lint.Warning, MarksField: true,
	Summary: "An unknown key is a near miss of a known one that the record lacks.",
	Reason:  "Unknown keys are legal, so nothing else says that Wisk never sees the value.",
	Fix:     "Renames the key.",
	OnFile: func(p *lint.FilePass) {
		for key, field := range p.Misspellings() {
			p.Report(lint.Finding{
				Place:   p.At(key, field.KeySpan),
				Value:   field.Key,
				Topic:   lint.Topic{Path: p.Path, Name: key},
				Fix:     renameFix(p, field, key),
				Message: fmt.Sprintf("%s has no field %s, so Wisk ignores it", p.Type, quote(field.Key)),
				Help:    fmt.Sprintf("rename it to %q", key),
			})
		}
	},
})

var _ = register(lint.Rule{
	ID: "schema/unknown-type", Severity: lint.Error, MarksField: true,
	Summary: "In a Wisk bundle, `type` is a near miss of a Wisk type; or `specs/` is tracked and has no document for " +
		"it.",
	Reason: "Wisk matches types exactly, and refuses every write while a type in use has no spec document.",
	OnFile: func(p *lint.FilePass) {
		meant, mistyped := p.IntendedType()
		specsApply := p.Wisk && p.Declared.TracksSpecs || p.Declared.RequiresSpecs && p.Definition == nil
		needsSpec := p.Type != "" && specsApply && !p.Declared.HasSpec(p.Type)
		if !mistyped && !needsSpec {
			return
		}
		finding := lint.Finding{Place: p.At("type", p.Front.Get("type").Span), Value: p.Type}
		if mistyped {
			finding.Message, finding.Help = quote(p.Type)+" is not a Wisk type", didYouMean(meant)
		} else {
			finding.Message = "the type " + quote(p.Type) + " has no spec document"
			slug := cmp.Or(schema.TypeSlug(p.Type), "<a type name in Latin letters>")
			finding.Help = "describe it in " + source.Join(p.Declared.SpecsFolder, slug+".md")
			if _, builtIn := suggest.NearMiss(p.Type, assets.TypeNames()); !builtIn {
				finding.Help += ", or use a type that has one"
			}
		}
		p.Report(finding)
	},
})

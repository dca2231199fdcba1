package forge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

const (
	analyzePrefix = "SKF_ANALYZE_RESULT_JSON"
	testPrefix    = "SKF_TEST_RESULT_JSON"
	analyzeSchema = "forge-analyze-envelope.schema.json"
)

func embeddedSchema(address string) *jsonschema.Schema {
	read := func(file *url.URL) (string, error) { return string(assets.File(source.Base(file.Path))), nil }
	return schema.NewCompiler(read).MustCompile("embedded:///" + address)
}

// EnvelopeKind is the contract of one workflow's envelope.
type EnvelopeKind struct {
	// Prefix starts the envelope's line, and Stem the names of the workflow's result files.
	Prefix, Stem string
	// settings is the emitter's table in the schema, which releases before 3.0 lack.
	settings *document.Value
	required []string
	// path is that of an installed schema, and problem why that cannot be read.
	path    string
	problem *document.Problem
	compile func() (*jsonschema.Schema, error)
}

func newEnvelopeKind(text string, compile func() (*jsonschema.Schema, error)) *EnvelopeKind {
	root, problem := document.ParseJSON(text)
	settings := root.Get("$defs").Get("skf-envelope").Get("const")
	titled, _, _ := strings.Cut(root.Get("title").String(), " ")
	return &EnvelopeKind{
		Prefix:   cmp.Or(settings.Get("prefix").String(), titled),
		Stem:     settings.Get("result_file").String(),
		settings: settings,
		required: project(root.Get("required").Each(), func(key document.Value) string { return key.Text }),
		compile:  sync.OnceValues(compile),
		problem:  problem,
	}
}

var builtinAnalyze = sync.OnceValue(func() *EnvelopeKind {
	compile := func() (*jsonschema.Schema, error) { return embeddedSchema(analyzeSchema), nil }
	return newEnvelopeKind(string(assets.File(analyzeSchema)), compile)
})

// EnvelopeKinds are the envelopes that are known in one project.
type EnvelopeKinds []*EnvelopeKind

// LoadEnvelopeKinds reads the schemas in a folder of an installed Skill Forge; "" if there is none.
// The built-in analyze envelope comes last, since the installed release knows best what it prints.
func LoadEnvelopeKinds(files *source.Snapshot, dir string) (kinds EnvelopeKinds) {
	for _, entry := range files.List(dir) {
		if dir != "" && entry.Kind == source.File && strings.Contains(source.Base(entry.Path), "-result-envelope.") {
			kinds = append(kinds, loadEnvelopeKind(files, entry))
		}
	}
	return append(kinds, builtinAnalyze())
}

func loadEnvelopeKind(files *source.Snapshot, file source.Entry) *EnvelopeKind {
	text, err := files.Read(file)
	compile := func() (*jsonschema.Schema, error) { return schema.CompileFile(file.Path, files.ReadPath) }
	kind := newEnvelopeKind(text, compile)
	kind.path = file.Path
	if err != nil {
		kind.problem = document.Load(text, err).Problem
	}
	return kind
}

// Err says which installed schema cannot be read, if any. An envelope of no known kind may be of that one.
func (ks EnvelopeKinds) Err() error {
	for _, kind := range ks {
		if kind.problem != nil && strings.HasSuffix(kind.path, ".json") {
			return fmt.Errorf("%s: %s", kind.path, kind.problem.Message)
		}
	}
	return nil
}

func (ks EnvelopeKinds) first(matches func(*EnvelopeKind) bool) *EnvelopeKind {
	if at := slices.IndexFunc(ks, matches); at >= 0 {
		return ks[at]
	}
	return nil
}

// ByPrefix returns the kind of a printed envelope, or nil.
func (ks EnvelopeKinds) ByPrefix(prefix string) *EnvelopeKind {
	return ks.first(func(k *EnvelopeKind) bool { return k.Prefix == prefix })
}

// ByStem returns the kind of an envelope that was saved as its workflow's result file, or nil.
func (ks EnvelopeKinds) ByStem(stem string) *EnvelopeKind {
	return ks.first(func(k *EnvelopeKind) bool { return k.Stem == stem })
}

// ByContent returns the kind whose required keys a value has, or nearly; nil if there is none.
func (ks EnvelopeKinds) ByContent(root *document.Value) (best *EnvelopeKind) {
	if isResultRecord(root) {
		return nil
	}
	if HasKeys(root, "brief_paths", "unit_counts") {
		return ks.ByPrefix(analyzePrefix)
	}
	bestShare := 0.75
	for _, kind := range ks {
		share := float64(countKeys(root, kind.required)) / float64(max(len(kind.required), 1))
		if kind.Prefix == analyzePrefix && countKeys(root, []string{"brief_paths", "unit_counts"}) == 0 {
			continue // all its other keys are those of any workflow
		}
		if share > bestShare || share == bestShare && (best == nil || len(kind.required) > len(best.required)) {
			best, bestShare = kind, share
		}
	}
	return best
}

func isResultRecord(root *document.Value) bool {
	return root.Get("outputs").Is(document.List) && countKeys(root, []string{"skill", "workflow"}) > 0
}

// IsSavedEnvelope reports whether a result file holds an envelope, which a late halt saves in place of a record.
func IsSavedEnvelope(root *document.Value) bool {
	hasOtherKeys := root.Get("outputs").Is(document.List) || root.Get("skill") != nil
	return !hasOtherKeys && HasKeys(root, "halt_reason", "result_path")
}

// MayBeEnvelope reports whether a text that does not parse was meant as an envelope.
func MayBeEnvelope(text string) bool {
	return Mentions(text, "brief_paths") || Mentions(text, "unit_counts") || Mentions(text, "halt_reason", "exit_code")
}

// Check returns an envelope's faults. The error is that of an installed schema that cannot be used.
func (k *EnvelopeKind) Check(root *document.Value) ([]Fault, error) {
	shape, err := k.compile()
	if err != nil {
		return nil, err
	}
	if err := schema.CheckEffort(shape, root); err != nil {
		return nil, err
	}
	j := &judge{help: "only Skill Forge's emitter builds an envelope: take it again from the workflow's output"}
	if !j.fits(shape, root) {
		return j.faults, nil
	}
	if wrapper := k.settings.Get("wrapper"); !wrapper.Blank() {
		root = root.Get(wrapper.Text)
	}
	k.checkHalt(j, root)
	if len(j.faults) > 0 {
		return j.faults, nil
	}
	switch k.Prefix {
	case analyzePrefix:
		checkAnalyze(j, root)
	case testPrefix:
		j.checkVerdict(root)
	}
	return j.faults, nil
}

func (k *EnvelopeKind) checkHalt(j *judge, root *document.Value) {
	reason, status, table := root.Get("halt_reason"), root.Get("status").String(), k.settings.Get("exit_codes")
	isHalted := status == k.settings.Get("halt_status").String()
	switch {
	case reason == nil || table == nil:
	case reason.Blank() && isHalted:
		j.add("halt_reason", reason, "the status "+quote(status)+" means a halt", "")
	case !reason.Blank() && !isHalted && (status == "success" || k.Prefix == analyzePrefix):
		j.want("halt_reason", reason, "", "the status is "+quote(status))
	case reason.Blank() && !k.settings.Get("success_exit_code").Blank():
		j.want("exit_code", root.Get("exit_code"), k.settings.Get("success_exit_code").Text, "nothing halted")
	case !table.Get(reason.Text).Blank():
		exitCode := table.Get(reason.Text).Text
		j.want("exit_code", root.Get("exit_code"), exitCode, "the halt reason is "+quote(reason.Text))
	}
}

// analyzeConditions are the fields of the analyze envelope that are set only while another has one of some values.
var analyzeConditions = []struct {
	on             string
	values, fields []string
}{
	{"status", []string{"success"}, []string{"brief_paths"}},
	{"status", []string{"success", "error"}, []string{"report_path"}},
	{"status", []string{"success", "redirect", "skipped"}, []string{"result_path"}},
	{"status", []string{"error"}, []string{"error"}},
	{"status", []string{"redirect"}, []string{"redirect_to", "skill_name", "skill_path"}},
	{"status", []string{"skipped"}, []string{"skipped_reason"}},
	{"mode", []string{"auto"}, []string{"coexistence", "pinned_ref", "pinned_version"}},
}

func checkAnalyze(j *judge, root *document.Value) {
	for _, condition := range analyzeConditions {
		actual := root.Get(condition.on).String()
		for _, key := range condition.fields {
			if value := root.Get(key); !value.Unset() && !slices.Contains(condition.values, actual) {
				j.add(key, value, "it is not set when the "+condition.on+" is "+quote(actual), "")
			}
		}
	}
	j.want("unit_counts.maybe", root.Get("unit_counts").Get("maybe"), "0", "that count is reserved")
	for _, key := range []string{"warnings", "headless_decisions"} {
		if value := root.Get(key); value != nil && value.Unset() {
			j.add(key, value, "the emitter leaves out an empty list", "delete the key")
		}
	}
}

// PrintedEnvelope is an envelope on a line of a log.
type PrintedEnvelope struct {
	Prefix document.Piece
	JSON   source.Span
}

// A prefix counts at the start of a line, or before an object, as after the time that a CI log puts first.
var printedPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(SKF_[A-Z_]+_RESULT_JSON): *()|(SKF_[A-Z_]+_RESULT_JSON): *(\{) *"`)
})

// FindEnvelopes returns the envelopes in a log.
func FindEnvelopes(text string) (found []PrintedEnvelope) {
	const mark = "_RESULT_JSON:"
	for at := 0; ; {
		next := strings.Index(text[at:], mark)
		if next < 0 {
			return found
		}
		line := source.LineAt(text, at+next)
		at = line.End
		match := printedPrefix().FindStringSubmatchIndex(line.Of(text))
		if match == nil {
			continue
		}
		if match[2] < 0 {
			match = match[4:]
		}
		prefix := source.Span{Start: line.Start + match[2], End: line.Start + match[3]}
		value := source.Span{Start: line.Start + match[4], End: line.End}
		// A log may put a colour code or a quote after the object.
		decoder := json.NewDecoder(strings.NewReader(value.Of(text)))
		if decoder.Decode(new(json.RawMessage)) == nil {
			value.End = value.Start + int(decoder.InputOffset())
		}
		found = append(found, PrintedEnvelope{document.Piece{Text: prefix.Of(text), Span: prefix}, value})
	}
}

package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// buildWith builds the program with some files of its source added or replaced.
func buildWith(t *testing.T, files map[string]string) string {
	scratch := linttest.NewDir(t)
	replaced := map[string]string{}
	for path, text := range files {
		scratch.Write(path, text)
		replaced[filepath.Join(linttest.Root(), path)] = scratch.Join(path)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	scratch.OK(err)
	scratch.Write("overlay.json", string(overlay))

	program := scratch.Join("wisk-lint.exe")
	source := scratch.Sub(linttest.Root())
	source.Env = append(os.Environ(), "CGO_ENABLED=0")
	source.Must("go", "build", "-overlay", scratch.Join("overlay.json"), "-o", program, "./cmd/wisk-lint")
	return program
}

func expectOf(d *linttest.Dir, program, arguments string, code int, texts ...string) {
	d.Helper()
	output := d.Try(program, strings.Fields(arguments)...)
	if output.Code != code {
		d.Fatalf("want exit %d; got %s", code, output)
	}
	for _, text := range texts {
		if !output.Has(text) {
			d.Fatalf("want %q; got %s", text, output)
		}
	}
}

const reviewType = `{
  "title": "RunReview",
  "x-wisk": {"component": true, "requiredBy": "required_review_kinds", "citedOnlyInRun": true},
  "type": "object",
  "required": ["id", "run", "kind"],
  "properties": {
    "type": {"enum": ["RunReview"]},
    "id": {"$ref": "common.json#/$defs/text"},
    "run": {"$ref": "common.json#/$defs/text", "x-wisk-ref": {"to": ["LoopRun"], "match": "exact"}},
    "kind": {"$ref": "common.json#/$defs/text"},
    "goal": {"$ref": "common.json#/$defs/text", "x-wisk-ref": {"to": ["RunGoal"], "match": "loose"}}
  }
}
`

func TestATypeIsAddedByDataAlone(t *testing.T) {
	t.Parallel()
	const specType, checks = "assets/types/RunSpec.json", `"required_check_kinds": {`
	const reviews = `"required_review_kinds": {"$ref": "common.json#/$defs/list"}, `
	specSchema := linttest.NewDir(t).Sub(linttest.Root()).Read(specType)
	program := buildWith(t, map[string]string{
		"assets/types/RunReview.json": reviewType,
		specType:                      strings.Replace(specSchema, checks, reviews+checks, 1),
	})

	const spec, run = "knowledge/local/repair.md", "knowledge/runs/import.md"
	d := linttest.Example(t)
	d.Set(spec, `required_review_kinds: ["peer"]`)
	expectOf(d, program, "", 1, "pin/drift", `lacks the required RunReview of kind "peer"`)
	expectOf(d.Stage(), program, "--staged", 1, "history/spec-version")

	// Without its pin, the first run is held to the RunSpec as it is now.
	d.Set(spec, `version: "1.1.0"`)
	var unpinned strings.Builder
	for line := range strings.Lines(d.Read(run)) {
		if !strings.HasPrefix(line, "run_spec_") {
			unpinned.WriteString(line)
		}
	}
	d.Write(run, unpinned.String())
	expectOf(d, program, "", 1, "run/requirement", `without a RunReview of kind "peer"`)

	const review = "knowledge/runs/import-review.md"
	d.Write(review, "---\ntype: RunReview\nid: run-reviews/peer\nrun: runs/20260105T090000Z-import\nkind: peer\n---\n")
	d.Set(review, "goal: run-goals/20260105t090000z-import/dates").Commit()
	expectOf(d, program, "", 0)

	d.Set(review, "goal: run-goals/none")
	expectOf(d, program, "", 1, "ref/unresolved")
	expectOf(d.Stage(), program, "--staged", 1, "history/rewritten", "a closed run's RunReview")
}

const procedureRule = `package rules

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var checkProcedure = bundle.NewField("procedure", bundle.RunCheck)

var _ = register(lint.Rule{
	ID: "run/procedure", Severity: lint.Error,
	OnWisk: func(p *lint.BundlePass) {
		for _, check := range p.OfType(bundle.RunCheck) {
			p.Report(lint.Finding{Place: lint.At(check, checkProcedure), Message: "ran " + check.Text(checkProcedure)})
		}
	},
})
`

func TestARuleInOneFileReadsAFieldThatWasNotKept(t *testing.T) {
	t.Parallel()
	program := buildWith(t, map[string]string{"rules/procedure.go": procedureRule})
	procedure := strings.Repeat("make test; ", 8) + "done"
	d := linttest.Example(t).Set("knowledge/runs/import-check.md", "procedure: "+procedure)
	expectOf(d, program, "", 1, "ran "+procedure)
}

func TestAMistypedFieldFailsEveryCheck(t *testing.T) {
	t.Parallel()
	mistyped := strings.Replace(procedureRule, `NewField("procedure"`, `NewField("procedrue"`, 1)
	program := buildWith(t, map[string]string{"rules/procedure.go": mistyped})
	d := linttest.Example(t)
	for _, arguments := range []string{"", "--staged", "--fix", "status"} {
		expectOf(d, program, arguments, 2, `RunCheck has no field "procedrue"; the nearest is "procedure"`)
	}
}

package forge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/forge"
)

// verdict writes a plan as "steps; arguments; key:marked word ...", or only its errors.
func verdict(expression string) string {
	plan := forge.Parse(expression)
	var steps, arguments, faults []string
	for _, fault := range slices.Concat(plan.Errors, plan.Advice, plan.AntiPatterns(nil)) {
		faults = append(faults, fault.Key+":"+fault.Span.Of(expression))
	}
	if !plan.Runnable() {
		return "refused " + strings.Join(faults, " ")
	}
	for _, step := range plan.Steps {
		steps = append(steps, step.String())
	}
	for _, argument := range plan.Arguments {
		arguments = append(arguments, argument.Name+"="+argument.Value)
	}
	return strings.TrimRight(fmt.Sprintf("%s; %s; %s", strings.Join(steps, " "), strings.Join(arguments, ","), strings.Join(faults, " ")), "; ")
}

const autoPlan = "AN[auto] BS[auto] CS TS[min:90] EX"

var expressions = map[string]string{
	"qs[Hono]→ts[MIN:080]—>Ex":              "QS[Hono] TS[min:80] EX",
	"QS[a]»TS->EX":                          "QS[a] TS EX",
	"QS[a]\r\n\tEX":                         "QS[a] EX",
	"QS[minimatch] TS[] EX[min80]":          "QS[minimatch] TS EX[min80]",
	"QS[a] TS[min:123456789012345678901]":   "QS[a] TS[min:123456789012345678901]",
	"QS[https://example.com/a#b] EX":        "QS[https://example.com/a#b] EX",
	`"AN[my dir]" CS`:                       "AN[my dir] CS",
	"SS":                                    "SS",
	"SF":                                    "SF",
	"FORGE-AUTO ./lib --pin=2":              autoPlan + "; project_path=./lib,pin=2",
	"-H --pin 2 sf forge-auto a":            "SF " + autoPlan + "; project_path=a,pin=2",
	"deepwiki a":                            autoPlan + "; project_path=a; alias:deepwiki",
	`forge 'C:\my dir' "a->b"`:              `BS CS TS EX; target_repo=C:\my dir,skill_name=a b`,
	`forge "a b`:                            `BS CS TS EX; target_repo="a,skill_name=b`,
	"forge it's ok":                         "BS CS TS EX; target_repo=it's,skill_name=ok",
	"forge-quick TS":                        "QS TS EX; target=TS",
	"maintain a --headless":                 "AS US TS EX; skill_name=a",
	"QS TS EX":                              "QS TS EX; ; first-input:QS",
	"SF AN[Auto] CS":                        "SF AN[auto] CS; ; first-input:AN[Auto]",
	"BS[a] CS":                              "BS[a] CS; ; first-input:BS[a]",
	"DS[a]":                                 "DS[a]; ; first-input:DS[a]",
	"QS[a] EX TS":                           "QS[a] EX TS; ; ex-before-ts:EX",
	"QS[a] TS ts TS":                        "QS[a] TS TS TS; ; duplicate-codes:ts",
	"CS[a] TS":                              "CS[a] TS; ; cs-without-brief:CS[a]",
	"CS[a] AN":                              "CS[a] AN",
	"US[a] TS":                              "US[a] TS; ; us-without-audit:US[a]",
	"QS[a] EX[min:5]":                       "QS[a] EX; ; min-ignored:EX[min:5]",
	"":                                      "refused empty:",
	"-> -H":                                 "refused empty:-> -H",
	"onboard a":                             "refused alias:onboard",
	"SF Onboard":                            "refused alias:Onboard",
	"QS[a] KI WS campaign":                  "refused code:KI code:WS code:campaign",
	"ſF":                                    "refused code:ſF",
	"QS[a] forge b c":                       "refused code:forge",
	"SF[a] forge b c":                       "refused code:forge",
	"TS[min] TS[min:] CS[min=8] TS[min:.5]": "refused bracket:TS[min] bracket:TS[min:] bracket:CS[min=8] bracket:TS[min:.5]",
	"QS[a] TS[min: 80] EX":                  "refused bracket:TS[min: 80]",
	"QS[a TS[b][c]":                         "refused bracket:QS[a bracket:TS[b][c]",
	"forge a":                               "refused argument:forge",
	`forge-quick ""`:                        "refused argument:forge-quick",
	"maintain a TS EX":                      "refused argument:TS EX",
	"maintain a --pin":                      "refused flag:--pin",
	"maintain a --pin -H":                   "refused flag:--pin",
	"maintain a --pin= --pin 1 --pin 2":     "refused flag:--pin= flag:--pin 2",
	"US[a] --from-test-report":              "refused flag:--from-test-report",
}

func TestExpressions(t *testing.T) {
	for expression, want := range expressions {
		if got := verdict(expression); got != want {
			t.Errorf("%q: want %q, got %q", expression, want, got)
		}
	}
}

// FuzzParse demands faults that can be shown, and that a runnable plan, written out, gives itself again.
func FuzzParse(f *testing.F) {
	for expression := range expressions {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		plan := forge.Parse(expression)
		for _, fault := range slices.Concat(plan.Errors, plan.Advice, plan.AntiPatterns(nil)) {
			if span := fault.Span; span.Start < 0 || span.Start > span.End || span.End > len(expression) || fault.Message == "" || fault.Help == "" {
				t.Fatalf("%q has the fault %+v", expression, fault)
			}
		}
		if !plan.Runnable() {
			return
		}
		var words []string
		for _, step := range plan.Steps {
			word := step.String()
			if forge.WorkflowOf(step.Code) == nil {
				t.Fatalf("%q plans %q", expression, word)
			} else if strings.Contains(word, `"`) {
				return
			}
			words = append(words, `"`+word+`"`)
		}
		again := forge.Parse(strings.Join(words, " -> "))
		if !again.Runnable() || !slices.EqualFunc(plan.Steps, again.Steps, func(a, b forge.Step) bool { return a.String() == b.String() }) {
			t.Fatalf("%q plans %v, which plans %v", expression, plan.Steps, again.Steps)
		}
	})
}

// FuzzMarkup demands that markers and citations are found in order, inside the text, and that a fix corrects its citation.
func FuzzMarkup(f *testing.F) {
	f.Add("<!-- [MANUAL:a] -->x<!--[/MANUAL:a]--><!-- [MANUAL] -->")
	f.Add("`[AST:app/[id].ts:L1 – L2]` [QMD:a:b][SRC:x:L3 [EXT:]")
	f.Fuzz(func(t *testing.T, text string) {
		blocks, _ := forge.PairMarkers(forge.FindMarkers(text))
		reached := 0
		for _, block := range blocks {
			if block.Span.Start < reached || block.Content.Start > block.Content.End {
				t.Fatalf("%q has the block %+v", text, block)
			}
			reached = block.Content.End
		}
		reached = 0
		for _, citation := range forge.FindCitations(text) {
			if citation.Span.Start < reached || citation.Span.End > len(text) {
				t.Fatalf("%q has the citation %+v", text, citation)
			}
			if reached = citation.Span.End; citation.Fault == nil || citation.Fault.Fix == nil {
				continue
			}
			edit := citation.Fault.Fix[0]
			fixed := forge.FindCitations(text[citation.Span.Start:edit.Span.Start] + edit.Text + text[edit.Span.End:reached])
			if len(fixed) != 1 || fixed[0].Fault != nil || fixed[0].First != citation.First || fixed[0].Last != citation.Last {
				t.Fatalf("the fix of %q gives %+v", text, fixed)
			}
		}
	})
}

package main_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestPipelineCommand(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t)
	for expression, want := range map[string]linttest.Output{
		"--pin 2 maintain dates": {Stdout: "alias: maintain\nskill_name: dates\npin: 2\n 1. AS  audit-skill\n 2. US  update-skill\n 3. TS  test-skill\n 4. EX  export-skill\nRunnable: 4 steps.\n"},
		"QS[日付] → TS[min:80%]": {Code: 1, Stdout: "error[forge/pipeline]: the threshold \"min:80%\" is malformed\n  | QS[日付] → TS[min:80%]\n  |            ^^^^^^^^^^^\n" +
			"  = help: write `min:` and a whole number, as in `TS[min:80]`\n\nNot runnable: 1 error.\n"},
	} {
		if got := d.Run("pipeline", expression); got != want {
			t.Errorf("%q: want %s, got %s", expression, want, got)
		}
	}
	if output := d.Run("pipeline", "QS[\x1b[2J##[x] QS"); output.Code != 0 || output.Has("\x1b") || output.Has("##[") {
		t.Error(output)
	}
	d.Expect(2, "pipeline", "usage")
	d.Expect(2, "pipeline QS TS", "usage")
	d.Expect(2, "pipeline maintain a --pin 2", "in quotes")
	d.Expect(2, "pipeline SS --format xml", "unknown format")
	d.Expect(0, "pipeline --help", "Nothing is run")
	d.Expect(1, "pipeline --format json XX", `"runnable": false`, `"end_column": 3`)
}

func skillForgeContracts(d *linttest.Dir) string {
	return d.Read(linttest.Reference(d, "skill-forge-3.0.0-contracts.txt"))
}

// TestPipelineContractExamples finds the expressions in Skill Forge's own contracts, so that none is left out.
func TestPipelineContractExamples(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t)
	contracts, _, _ := strings.Cut(skillForgeContracts(d), "tessl-review.md")
	// An alias that is only named lacks its arguments. A lone step may lack its input, which is a warning.
	refused := []string{"TS[min:80%]", "TS[min=80]", "forge", "forge-auto", "forge-quick", "maintain"}
	example := regexp.MustCompile("(?m)^\\+([A-Z]{2}\\[.*?) +# |`([A-Z]{2}\\[[^`]*[^`N]\\]|(?:forge|forge-auto|forge-quick|maintain)(?: <[^`]*)?)`")
	seen := map[string]bool{}
	for _, match := range example.FindAllStringSubmatch(regexp.MustCompile("(?m)^-.*").ReplaceAllString(contracts, ""), -1) {
		expression := match[1] + match[2]
		if seen[expression] {
			continue
		}
		seen[expression] = true
		var plan struct {
			Runnable bool
			Findings linttest.Findings
		}
		output := d.Run("pipeline", "--format=json", expression)
		d.OK(json.Unmarshal([]byte(output.Stdout), &plan))
		isWhole := !strings.HasSuffix(expression, "]")
		if plan.Runnable == slices.Contains(refused, expression) || plan.Runnable != (output.Code == 0) || plan.Runnable && isWhole && len(plan.Findings) > 0 {
			t.Errorf("%q: %s", expression, output)
		}
	}
	if len(seen) != 20 {
		t.Errorf("found %d examples: %v", len(seen), seen)
	}
}

type jsonObject = map[string]any

func jsonText(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ")
	return string(text)
}

// simulatedChain runs a pipeline as the contract describes it, and writes its records.
type simulatedChain struct {
	invocation string
	alias      any
	args       jsonObject
	steps      []jsonObject
	history    []jsonObject
}

const simulatedRun = "20260105T090000Z-0a1b2c3d"

func simulatedStep(code string) jsonObject {
	return jsonObject{"code": code, "min": nil, "mode": nil, "target": nil, "flags": []string{}, "status": "pending", "reason": nil}
}

func newSimulatedChain(invocation string, alias any, args jsonObject, codes string) *simulatedChain {
	c := &simulatedChain{invocation: invocation, alias: alias, args: args, history: []jsonObject{}}
	for code := range strings.FieldsSeq(codes) {
		c.steps = append(c.steps, simulatedStep(code))
	}
	return c
}

func (c *simulatedChain) first(status string) int {
	return slices.IndexFunc(c.steps, func(step jsonObject) bool { return step["status"] == status })
}

func (c *simulatedChain) end(status string, reason any) *simulatedChain {
	step := c.steps[c.first("pending")]
	step["status"], step["reason"] = status, reason
	return c
}

func (c *simulatedChain) resume() *simulatedChain {
	at := c.first("halted")
	step := c.steps[at]
	repair := jsonObject{"FAIL": "update-from-test-report", "INCONCLUSIVE": "add-evidence", "PASS_WITH_DRIFT": "retest-at-pinned-commit", "CRITICAL": "review-drift-report"}[step["reason"].(string)]
	c.history = append(c.history, jsonObject{"code": step["code"], "reason": step["reason"], "repair": repair, "at": "2026-01-05T09:05:00Z"})
	if step["reason"] == "CRITICAL" {
		step["status"], at = "completed", at+1
	} else {
		step["status"], step["reason"] = "pending", nil
	}
	if repair == "update-from-test-report" {
		c.steps = slices.Insert(c.steps, at, simulatedStep("US"))
		c.steps[at]["flags"] = []string{"--from-test-report"}
	}
	if slices.Contains([]any{"TS", "EX", "US", "AS"}, c.steps[at]["code"]) {
		c.steps[at]["target"] = "dates"
	}
	return c
}

func (c *simulatedChain) journal() string {
	return jsonText(jsonObject{
		"journal_version": 1, "run_id": simulatedRun, "status": map[bool]string{true: "halted", false: "running"}[c.first("halted") >= 0],
		"started_at": "2026-01-05T09:00:00Z", "updated_at": "2026-01-05T09:10:00Z", "invocation": c.invocation, "alias": c.alias, "args": c.args,
		"steps": c.steps, "data": jsonObject{"skill_name": "dates", "brief_path": []string{"a", "b"}}, "outputs": []any{}, "history": c.history,
	})
}

func (c *simulatedChain) result() string {
	status, reason := "success", any(nil)
	if at := c.first("halted"); at >= 0 {
		status, reason = map[bool]string{true: "failed", false: "partial"}[at == 0], c.steps[at]["reason"]
	}
	return jsonText(jsonObject{
		"skill": "skf-forger", "status": status, "timestamp": "2026-01-05T09:10:00Z", "run_id": simulatedRun, "outputs": []any{},
		"summary": jsonObject{"status": status, "halt_reason": reason, "alias": c.alias, "steps": c.steps}, "headless_decisions": []any{}, "warnings": []any{},
	})
}

func maintainChain() *simulatedChain {
	return newSimulatedChain("maintain dates", "maintain", jsonObject{"skill_name": "dates"}, "AS US TS EX")
}

func autoChain() *simulatedChain {
	c := newSimulatedChain("SF deepwiki ./lib --pin 2", "forge-auto", jsonObject{"project_path": "./lib", "pin": "2"}, "SF AN BS CS TS EX")
	c.steps[1]["mode"], c.steps[2]["mode"], c.steps[4]["min"] = "auto", "auto", 90
	return c
}

const (
	simulatedJournal = "/skf-forger-" + simulatedRun + "/pipeline-journal.json"
	simulatedResult  = "/pipeline-result-20260105-091000.json"
)

// TestForgeSimulatedRuns takes chains through random halts and repairs. Every record on the way is valid.
func TestForgeSimulatedRuns(t *testing.T) {
	t.Parallel()
	d, random, want := linttest.NewDir(t), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	reasons := map[any][]string{"TS": {"FAIL", "FAIL", "INCONCLUSIVE", "PASS_WITH_DRIFT"}, "AS": {"CRITICAL"}}
	for run := range 20 {
		c := []func() *simulatedChain{maintainChain, autoChain}[run%2]()
		save := func(name, text string) {
			dir := fmt.Sprint("r", len(want))
			ownRun := strings.NewReplacer("0a1b2c3d", fmt.Sprintf("%08x", len(want)))
			d.Write(dir+ownRun.Replace(name), ownRun.Replace(text))
			want[dir] = map[bool]string{true: "forge/halted"}[c.first("halted") >= 0]
		}
		for at := 0; at >= 0; at = c.first("pending") {
			code := c.steps[at]["code"]
			if choices := append(reasons[code], "the disk is full"); random.IntN(3) == 0 {
				save(simulatedJournal, c.end("halted", choices[random.IntN(len(choices))]).journal())
				save(simulatedResult, c.result())
				c.resume()
			} else if c.end("completed", nil); code == "AS" && random.IntN(2) == 0 {
				c.end("skipped", "CLEAN")
			}
			save(simulatedJournal, c.journal())
		}
		save(simulatedResult, c.result())
	}
	findings := d.Check()
	for dir, rules := range want {
		if got := rulesBelow(findings, dir); got != rules {
			t.Errorf("%s: want %q, got %q", dir, rules, got)
		}
	}
}

// recordEdit damages a record. The one finding covers the text marked, and its message holds the words.
type recordEdit struct{ old, replacement, marked, words string }

func checkRecordEdits(t *testing.T, d *linttest.Dir, name, text, rule string, edits []recordEdit) {
	t.Helper()
	var paths []string
	for i, edit := range edits {
		paths = append(paths, fmt.Sprint("e", i, name))
		d.Write(paths[i], text).Replace(paths[i], edit.old, edit.replacement)
	}
	findings := d.Check(paths...)
	for i, edit := range edits {
		own := slices.DeleteFunc(slices.Clone(findings), func(f linttest.Finding) bool { return f.Path != paths[i] })
		if len(own) != 1 || own[0].Rule != rule || !strings.Contains(own[0].Message, edit.words) {
			t.Errorf("%+v gives:\n%v", edit, own)
			continue
		}
		line := []rune(strings.Split(strings.TrimPrefix(d.Read(paths[i]), "\ufeff"), "\n")[own[0].Line-1])
		if marked := string(line[own[0].Column-1 : own[0].EndColumn-1]); marked != edit.marked {
			t.Errorf("%+v marks %s", edit, marked)
		}
	}
}

func failedTwice() *simulatedChain {
	return maintainChain().end("completed", nil).end("skipped", "CLEAN").end("halted", "FAIL").resume().end("completed", nil).end("halted", "FAIL")
}

func TestForgeJournal(t *testing.T) {
	t.Parallel()
	text := "\ufeff" + strings.ReplaceAll(failedTwice().journal(), "\n", "\r\n")
	checkRecordEdits(t, linttest.NewDir(t), simulatedJournal, text, "forge/journal", []recordEdit{
		{`"alias": "maintain",`, `"alias": "maintain",,`, ",", "invalid JSON"},
		{`"alias": "maintain",`, `"alias": é`, "é", "invalid JSON"},
		{`"journal_version": 1`, `"journal_version": 2`, "2", "only version 1"},
		{`"outputs": [],`, "", "{", "outputs is missing"},
		{`"status": "pending"`, `"status": "done"`, `"done"`, "steps[4].status"},
		{`"status": "pending"`, `"status": "completed"`, `"completed"`, "past the circuit breaker"},
		{"\"status\": \"halted\",\r\n      ", `"status": "completed",`, `"completed"`, "trips the circuit breaker"},
		{`"status": "halted"`, `"status": "running"`, `"running"`, "TS is halted"},
		{`"code": "EX"`, `"code": "XX"`, `"XX"`, "no workflow"},
		{`"code": "EX"`, `"code": "RA"`, `"steps"`, "plans AS US TS EX"},
		{`"min": null`, `"min": 3`, "3", "AS takes no minimum"},
		{`"mode": null`, `"mode": "auto"`, `"auto"`, "plans AS"},
		{`"flags": []`, `"flags": ["-x"]`, `"flags"`, "only flag"},
		{`"CLEAN"`, `"MINOR"`, `"MINOR"`, "clean"},
		{`"reason": null`, `"reason": "ok"`, `"ok"`, "has no reason"},
		{`"alias": "maintain"`, `"alias": null`, "null", "invocation"},
		{`"skill_name": "dates"`, `"skill_name": "times"`, `"times"`, "args.skill_name"},
		{"],\r\n    \"skill_name\": \"dates\"", "]", `"data"`, "completed US"},
		{`"brief_path"`, `"Brief"`, `"Brief"`, "no key"},
		{"0a1b2c3d", "0A1B2C3D", `"20260105T090000Z-0A1B2C3D"`, "hex digits"},
		{"0a1b2c3d", "0a1b2c3e", `"20260105T090000Z-0a1b2c3e"`, "its folder"},
		{"T09:00:00Z", "T09:00:01Z", `"2026-01-05T09:00:01Z"`, "run_id"},
		{"T09:10:00Z", "T08:10:00Z", `"2026-01-05T08:10:00Z"`, "started later"},
		{"T09:10:00Z", " 09:10", `"2026-01-05 09:10"`, "UTC time"},
		{`"update-from-test-report"`, "null", "null", "another repair"},
	})
	checkRecordEdits(t, linttest.NewDir(t), simulatedJournal, maintainChain().journal(), "forge/pipeline", []recordEdit{
		{"maintain dates", `\"QS[\ud83d\ude00 é]\" \u2192 XX\tEX`, "XX", "unknown workflow"},
		{"maintain dates", "onboard", "onboard", "removed"},
	})
}

func TestForgeAntiPatternKnowsTheBrief(t *testing.T) {
	t.Parallel()
	c := newSimulatedChain("CS[dates] US[dates]", nil, jsonObject{}, "CS US")
	c.steps[0]["target"], c.steps[1]["target"] = "dates", "dates"
	d := linttest.NewDir(t).Write("run"+simulatedJournal, c.journal())
	d.Want("forge/anti-pattern forge/anti-pattern")
	d.Write("forge-data/dates/skill-brief.yaml", "").Want("forge/anti-pattern")
	d.Write("forge-data/dates/1.0.0/audit-skill-result-latest.json", "{}").Want("")
}

func TestForgeResults(t *testing.T) {
	t.Parallel()
	checkRecordEdits(t, linttest.NewDir(t), simulatedResult, failedTwice().result(), "forge/result", []recordEdit{
		{`"warnings": []`, `"warnings": [}`, "}", "invalid JSON"},
		{`"partial"`, `"success"`, `"success"`, "TS halted after"},
		{`    "status": "partial"`, `"status": "failed"`, `"failed"`, "summary.status"},
		{`"halt_reason": "FAIL"`, `"halt_reason": null`, "null", "another reason"},
		{`"status": "pending"`, `"status": "completed"`, `"completed"`, "past the circuit breaker"},
		{`"maintain"`, `"forge"`, `"steps"`, "forge plans BS CS TS EX"},
		{`"maintain"`, `"deepwiki"`, `"deepwiki"`, "no alias"},
		{"T09:10:00Z", "T09:11:00Z", `"2026-01-05T09:11:00Z"`, "named after"},
		{`"headless_decisions": []`, `"headless_decisions": [{}]`, `"headless_decisions"`, "headless_decisions"},
	})
	const stamped = `{"skill": "skf-test-skill", "status": "success", "outputs": [{"type": "provenance", "path": "a"}], "summary": {"result": "PASS_WITH_DRIFT"},
"verdict": "pass-with-drift", "exit_code": 4, "next_workflow": "update-skill", "timestamp": "2026-01-05T09:10:00Z", "run_id": "gUWw8Y3Z", "headless_decisions": [], "warnings": []}`
	checkRecordEdits(t, linttest.NewDir(t), "/skf-test-skill-result-20260105-091000-2.json", stamped, "forge/result", []recordEdit{
		{": 4", ": 0", "0", "verdict"}, {"PASS_WITH_DRIFT", "PASS", `"PASS"`, "verdict"}, {"09:10", "09:12", `"2026-01-05T09:12:00Z"`, "named after"},
		{`"warnings": []`, `"warnings": "none"`, `"none"`, "array"},
	})
	d := linttest.NewDir(t).Write("f/skf-test-skill-result-latest.json", stamped).Write("f/verify-stack-result-20260101-000000.json", stamped)
	d.Write("f/update-skill-result-2026-04-13-aborted.json", `{"workflow": "update", "status": "completed", "outputs": ["a"], "timestamp": "April"}`)
	d.Write("f/analyze-source-result-latest.json", `{"skill": "skf-analyze-source", "status": "success", "outputs": [], "summary": {}, "brief_paths": [], "unit_counts": {}}`)
	d.Write("f/pipeline-result-latest.json", `{"skill": "skf-forger", "status": "failed", "timestamp": "2026-01-05T09:10:00Z", "run_id": "`+simulatedRun+`", "outputs": [],
"summary": {"status": "failed", "halt_reason": "unknown code", "alias": null, "steps": []}, "headless_decisions": [], "warnings": []}`)
	d.Expect(0, "", "Checked 5 files: no findings")
	d.Replace("f/pipeline-result-latest.json", `"unknown code"`, "null").Want("forge/result")
	d.Write("f/pipeline-result-latest.json", maintainChain().end("completed", nil).result()).Expect(1, "", "the chain is not over")
}

func TestForgeHalted(t *testing.T) {
	t.Parallel()
	tested := func() *simulatedChain { return maintainChain().end("completed", nil).end("completed", nil) }
	for route, c := range map[string]*simulatedChain{
		"update-from-test-report: run US dates --from-test-report, then TS EX": failedTwice(),
		"add-evidence: ":                                 tested().end("halted", "INCONCLUSIVE"),
		"pinned commit, then TS EX":                      tested().end("halted", "workspace_drift"),
		"drift report, then US TS EX":                    maintainChain().end("halted", "CRITICAL"),
		"the chain cannot be resumed":                    autoChain().end("completed", nil).end("halted", "redirect"),
		"resume with AN[auto] BS[auto] CS TS[min:90] EX": autoChain().end("completed", nil).end("halted", "write-failed"),
	} {
		linttest.NewDir(t).Write("run"+simulatedJournal, c.journal()).Expect(0, "", route, "1 note")
	}
	c := failedTwice()
	d := linttest.NewDir(t).Write("s"+simulatedResult, c.result()).Write("s/pipeline-result-latest.json", c.result())
	d.Want("forge/halted")
	d.Write("run"+simulatedJournal, c.journal()).Want("forge/halted")
	d.Write("run"+simulatedJournal, c.resume().journal()).Want("")
	c.end("completed", nil).end("completed", nil).end("completed", nil)
	d.Remove("run", "s/*latest.json").Write("s/pipeline-result-20260105-091000-2.json", c.result()).Want("")
}

const analyzeEnvelope = `{"status":"success","report_path":"/r.md","brief_paths":["/b.yaml"],"unit_counts":{"confirmed":2,"skipped":0,"maybe":0},` +
	`"exit_code":0,"halt_reason":null,"mode":"interactive","result_path":"/r.json"}`

var analyzeEdits = []recordEdit{
	{`"mode":"interactive",`, "", "{", "mode is missing"},
	{`"mode"`, `"extra":1,"mode"`, `"extra"`, "no key"},
	{`"confirmed":2`, `"confirmed":-1`, "-1", "confirmed"},
	{`"confirmed":2`, `"confirmed":"2"`, `"2"`, "integer"},
	{`"/b.yaml"`, `""`, `""`, "brief_paths[0]"},
	{`"interactive"`, `"batch"`, `"batch"`, "mode"},
	{`"mode"`, `"headless_decisions":[{"gate":"x","default_action":"C","taken_action":"C","reason":"r"}],"mode"`, `"x"`, "gate"},
	{`"exit_code":0`, `"exit_code":3`, "3", "nothing halted"},
	{`"success"`, `"error"`, "null", "means a halt"},
	{`"halt_reason":null`, `"halt_reason":"write-failed"`, `"write-failed"`, "status"},
	{`"maybe":0`, `"maybe":1`, "1", "reserved"},
	{`"mode"`, `"pinned_ref":"v1","mode"`, `"v1"`, "interactive"},
	{`"mode"`, `"redirect_to":"US","mode"`, `"US"`, "success"},
	{`"mode"`, `"error":{"phase":"a","reason":"b"},"mode"`, `"error"`, "success"},
	{`"mode"`, `"warnings":[],"mode"`, `"warnings"`, "empty"},
	{`"success","report_path":"/r.md"`, `"skipped","report_path":null`, `"brief_paths"`, "skipped"},
	{`"mode":`, `"mode"`, `"`, "invalid JSON"},
}

const installedSchemas = "_bmad/skf/shared/scripts/schemas/"

func TestForgeAnalyzeEnvelope(t *testing.T) {
	t.Parallel()
	checkRecordEdits(t, linttest.NewDir(t), "/saved.json", analyzeEnvelope, "forge/envelope", analyzeEdits)
	log := "grep SKF_ANALYZE_RESULT_JSON: out\r\n\xff\r\n12:00 é SKF_ANALYZE_RESULT_JSON: " + analyzeEnvelope + "\x1b[0m\r\n"
	checkRecordEdits(t, linttest.NewRepository(t), "/run.log", log, "forge/envelope", analyzeEdits)
	d := linttest.NewRepository(t).Write("run.log", log).Write("other.log", "nothing\n").Write("out.json", analyzeEnvelope)
	d.Expect(0, "run.log out.json", "Checked 2 files: no findings")
	d.Expect(2, "other.log", "nothing to check")
	d.Commit()
	d.Write("run.log", "SKF_ANALYZE_RESULT_JSON: oops\n"+log).Stage().Want("forge/envelope", "--staged", "run.log")
	d.Write("f/analyze-source-result-latest.json", strings.Replace(analyzeEnvelope, `"exit_code":0`, `"exit_code":2`, 1)).Want("forge/envelope")
}

// TestForgeAnalyzeEnvelopeWithItsOwnSchema demands the same findings from the schema that Skill Forge publishes.
func TestForgeAnalyzeEnvelopeWithItsOwnSchema(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t)
	_, diff, _ := strings.Cut(skillForgeContracts(d), "@@ -0,0 +1,194 @@")
	d.Write(installedSchemas+"skf-analyze-result-envelope.v1.json", strings.ReplaceAll(diff, "\n+", "\n"))
	checkRecordEdits(t, d, "/saved.json", analyzeEnvelope, "forge/envelope", analyzeEdits)
	d.Replace(installedSchemas+"skf-analyze-result-envelope.v1.json", `"additionalProperties": false`, `"additionalProperties": true`).Want("", "e1/saved.json")
}

func TestForgeInstalledEnvelopes(t *testing.T) {
	t.Parallel()
	const halt = `{"status": "failed", "halt_reason": "no-brief", "exit_code": 5, "outputs": {}, "result_path": null}`
	const schemaFile = ".claude/skills/shared/scripts/schemas/skf-create-skill-result-envelope.v1.json"
	d := linttest.NewDir(t).Write("run.log", "SKF_CREATE_RESULT_JSON: "+halt).Write("out.json", halt).Write("f/create-skill-result-latest.json", halt)
	all := []string{"run.log", "out.json", "f"}
	d.Expect(0, strings.Join(all, " "), "only parsed", "3 notes")
	d.Write(schemaFile, `{"required": ["status", "halt_reason", "exit_code"], "$defs": {"skf-envelope": {"const": {"prefix": "SKF_CREATE_RESULT_JSON",
"wrapper": null, "halt_status": "failed", "exit_codes": {"no-brief": 5}, "result_file": "create-skill-result"}}}}`)
	d.Want("", all...)
	d.Replace(schemaFile, ": 5", ": 2").Expect(1, strings.Join(all, " "), "it should be 2", "3 errors")
	d.Replace(schemaFile, `"required"`, `"$ref": "../../../../../../outside.json", "required"`).Expect(1, "run.log", "cannot be checked")

	d.Write(installedSchemas+"skf-update-result-envelope.v1.json", `{"title": "SKF_UPDATE_RESULT_JSON envelope", "required": ["skf_update"], "properties": {"skf_update": {"required": ["status"]}}}`)
	d.Write("run.log", `SKF_UPDATE_RESULT_JSON: {"skf_update": {}}`).Expect(1, "run.log", "run.log:1:26", "skf_update.status is missing")
}

package forge

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// PipelineStem starts the names of a chain's results.
const PipelineStem = "pipeline-result"

// stemNamedByRun is that of the one workflow whose files are not named after their timestamp.
const stemNamedByRun = "verify-stack-result"

var resultStems = []string{
	PipelineStem, stemNamedByRun,
	"analyze-source-result", "audit-skill-result", "create-skill-result", "skf-test-skill-result",
	"update-skill-result", "quick-skill-result", "export-skill-result", "rename-skill-result",
}

// ResultName is what the name of a result file says.
type ResultName struct {
	// Stem is "" for any other file.
	Stem string
	// Stamp is the time in the name, if it has one, and Number counts the files of that second from 1.
	Stamp    time.Time
	Number   int
	IsLatest bool
}

// ParseResultName reads the name of a JSON file.
func ParseResultName(path string) ResultName {
	base, isJSON := strings.CutSuffix(source.Base(path), ".json")
	for _, stem := range resultStems {
		rest, hasStem := strings.CutPrefix(base, stem)
		if !isJSON || !hasStem || rest != "" && rest[0] != '-' {
			continue
		}
		name := ResultName{Stem: stem, IsLatest: rest == "-latest"}
		if len(rest) > len(nameTime) {
			name.Stamp, _ = time.Parse(nameTime, rest[1:1+len(nameTime)]) // older files have other endings
			number, _ := strconv.Atoi(strings.TrimPrefix(rest[1+len(nameTime):], "-"))
			name.Number = max(number, 1)
		}
		return name
	}
	return ResultName{}
}

const forger = "skf-forger"

// IsPipelineResult tells a chain's result from other projects' files of the same name.
// root is nil if the text does not parse.
func IsPipelineResult(path, text string, root *document.Value) bool {
	if root == nil {
		return Mentions(text, forger) || source.Base(source.Parent(path)) == "forger-sidecar"
	}
	if root.Get("skill").String() != forger {
		return false
	}
	// Before 3.0 a model typed the file, and listed no steps.
	steps := root.Get("summary").Get("steps")
	isStep := func(step document.Value) bool { return HasKeys(&step, "code", "flags") }
	return steps != nil && root.Get("run_id") != nil || isStamped(root) || slices.ContainsFunc(steps.Each(), isStep)
}

// isStamped reports whether Skill Forge's emitter wrote a record. Those that a model typed hold to no contract.
func isStamped(root *document.Value) bool {
	return HasKeys(root, "timestamp", "headless_decisions", "warnings")
}

var pipelineResultShape, workflowResultShape = recordShape("pipelineResult"), recordShape("workflowResult")

const resultHelp = "only Skill Forge writes a result: restore the file from git, or run the workflow again"

// CheckPipelineResult returns the faults of a chain's result; and its chain, if the steps are sound.
func CheckPipelineResult(name ResultName, root *document.Value) ([]Fault, *Chain) {
	j := &judge{help: resultHelp}
	if !j.fits(pipelineResultShape(), root) {
		return j.faults, nil
	}
	finish, finished := j.checkTimestamp(name, root)
	if start, started := j.runStart(root.Get("run_id")); started && finished && finish.Before(start) {
		j.add("timestamp", root.Get("timestamp"), "run_id says that the chain started later", "")
	}
	summary := root.Get("summary")
	steps := readSteps(j, "summary.steps", summary.Get("steps"))
	if !steps.areSound() {
		return j.faults, nil
	}
	if at := steps.first(pending); at >= 0 && steps.Halted() == nil {
		steps.refuse(at, "status", "no step halted, so the chain is not over", "")
		return j.faults, nil
	}
	status, why := steps.outcome()
	if root.Get("status").Text != summary.Get("status").Text || root.Get("status").Text == status {
		j.want("summary.status", summary.Get("status"), status, why)
	}
	j.want("status", root.Get("status"), status, why)
	switch reason := summary.Get("halt_reason"); {
	case len(steps.Steps) == 0:
		if reason.Blank() {
			j.add("summary.halt_reason", reason, "a chain without steps says why it stopped", "")
		}
		if outputs := root.Get("outputs"); !outputs.Unset() {
			j.add("outputs", outputs, why, "it should be []")
		}
		j.want("summary.alias", summary.Get("alias"), "", why)
		return j.faults, nil
	case steps.Halted() == nil:
		j.want("summary.halt_reason", reason, "", why)
	default:
		j.want("summary.halt_reason", reason, steps.Halted().Reason, steps.Halted().Code+" halted for another reason")
	}
	checkAlias(steps, summary.Get("alias"))
	return j.faults, steps.chain(root.Get("run_id").Text)
}

func checkAlias(steps *recordedSteps, name *document.Value) {
	switch a := aliasOf(name.Text); {
	case name.Kind == document.Null:
	case a == nil:
		help := "it should be null, " + lint.Choices(aliasNames())
		steps.add("summary.alias", name, "no alias is recorded under that name", help)
	case steps.Steps[0].Code == "SF":
		steps.follow(append([]Step{{Code: "SF"}}, a.steps()...), a.name)
	default:
		steps.follow(a.steps(), a.name)
	}
}

func (j *judge) checkTimestamp(name ResultName, root *document.Value) (time.Time, bool) {
	moment, valid := j.time("timestamp", root.Get("timestamp"))
	if valid && !name.Stamp.IsZero() && name.Stem != stemNamedByRun && !name.Stamp.Equal(moment) {
		j.add("timestamp", root.Get("timestamp"), "the file is named after "+name.Stamp.Format(fieldTime), "")
		return moment, false
	}
	return moment, valid
}

// CheckWorkflowResult returns the faults of one workflow's result file.
func CheckWorkflowResult(name ResultName, root *document.Value) []Fault {
	j := &judge{help: resultHelp}
	if isStamped(root) && j.fits(workflowResultShape(), root) {
		j.checkTimestamp(name, root)
		if name.Stem == "skf-test-skill-result" {
			j.checkVerdict(root)
		}
	}
	return j.faults
}

// checkVerdict checks what follows from the verdict of a test, in its result file or its envelope.
func (j *judge) checkVerdict(root *document.Value) {
	written := root.Get("verdict").String()
	v := find(verdicts, func(v verdict) bool { return v.name == spelling(written) })
	if reason := root.Get("halt_reason"); v == nil || !reason.Blank() && reason.Text != "hard-gate-blocked" {
		return
	}
	why := "the verdict is " + quote(written)
	j.want("exit_code", root.Get("exit_code"), v.exitCode, why)
	j.want("next_workflow", root.Get("next_workflow"), v.nextWorkflow, why)
	if result := root.Get("summary").Get("result"); spelling(result.String()) != v.name {
		j.want("summary.result", result, strings.ToUpper(strings.ReplaceAll(v.name, "-", "_")), why)
	}
}

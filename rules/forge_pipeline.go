package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// forgeRecord is a journal or a result file.
type forgeRecord struct {
	*jsonFile
	name   forge.ResultName
	faults []forge.Fault
	// chain is set for a journal or a pipeline's result whose steps are sound.
	chain *forge.Chain
}

func (r *forgeRecord) isJournal() bool { return r.name.Stem == "" }

// readForgeRecord returns nil for a file that is someone else's.
func readForgeRecord(files *source.Snapshot, path string) *forgeRecord {
	r := &forgeRecord{jsonFile: readJSONFile(files, path), name: forge.ParseResultName(path)}
	switch {
	case r.isJournal() && !forge.IsJournal(path, r.text, r.root),
		r.name.Stem == forge.PipelineStem && !forge.IsPipelineResult(path, r.text, r.root):
		return nil
	case r.problem != nil:
		r.faults = []forge.Fault{forge.Unreadable(r.text, r.problem)}
	case r.isJournal():
		r.faults, r.chain = forge.CheckJournal(path, r.root)
	case r.name.Stem == forge.PipelineStem:
		r.faults, r.chain = forge.CheckPipelineResult(r.name, r.root)
	case !forge.IsSavedEnvelope(r.root):
		r.faults = forge.CheckWorkflowResult(r.name, r.root)
	}
	return r
}

func isForgeRecordName(path string) bool {
	return source.Base(path) == forge.JournalFile || forge.ParseResultName(path).Stem != ""
}

var forgeRecords = lint.Share(func(r *lint.Repository) []*forgeRecord {
	paths := slices.Clone(sharedSkillScope.Of(r).paths)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isForgeRecordName(path) })
	records := parallel.Map(paths, func(path string) *forgeRecord { return readForgeRecord(r.Files, path) })
	return slices.DeleteFunc(records, func(record *forgeRecord) bool { return record == nil })
})

// onInvocations reports faults of each journal's invocation, at their places inside that string.
func onInvocations(faultsOf func(p skillPass, path string, plan *forge.Plan) []forge.Fault) func(*lint.RepositoryPass) {
	return onSkillFiles(func(p skillPass) {
		for _, r := range forgeRecords.Of(p.Repository) {
			invocation := r.root.Get("invocation")
			if !r.isJournal() || invocation == nil || invocation.Style != document.DoubleQuoted {
				continue
			}
			offsets := invocation.JSONOffsets(r.text)
			for _, fault := range faultsOf(p, r.path, forge.Parse(invocation.Text)) {
				fault.Span = source.Span{Start: offsets[fault.Span.Start], End: offsets[fault.Span.End]}
				p.report(fault.Finding(r.path))
			}
		}
	})
}

var pipelineRule = register(lint.Rule{
	ID: "forge/pipeline", Severity: lint.Error,
	Summary: "A journal's invocation, or the argument of `wisk-lint pipeline`, is not runnable.",
	Reason: "Skill Forge stops before any workflow runs at an unknown code or flag, a malformed bracket, a " +
		"missing or surplus argument, and the removed alias `onboard`. Pipelines in prose are not checked.",
	OnRepository: onInvocations(func(_ skillPass, _ string, plan *forge.Plan) []forge.Fault { return plan.Errors }),
})

var antiPatternRule = register(lint.Rule{
	ID: "forge/anti-pattern", Severity: lint.Warning,
	Summary: "A pipeline repeats a code, has EX before TS, CS without BS or AN, US without AS, or `min:N` on a " +
		"code that ignores it.",
	Reason: "The chain runs, but exports what was not tested, or lacks what a step needs. In a journal, CS and " +
		"US are fine if their skill already has a brief or an audit.",
	OnRepository: onInvocations(func(p skillPass, path string, plan *forge.Plan) []forge.Fault {
		return plan.AntiPatterns(forge.ProjectOf(p.Files, path).IsPrepared)
	}),
})

// PlanFindings returns the findings of an expression that stands in no file, in the order of its words.
// The AtMost of each is its severity.
func PlanFindings(plan *forge.Plan) (findings []lint.Finding) {
	add := func(rule *lint.Rule, severity lint.Severity, faults []forge.Fault) {
		for _, fault := range faults {
			finding := fault.Finding("")
			finding.Rule, finding.AtMost = rule, severity
			findings = append(findings, finding)
		}
	}
	add(pipelineRule, pipelineRule.Severity, plan.Errors)
	add(pipelineRule, lint.Warning, plan.Advice)
	add(antiPatternRule, antiPatternRule.Severity, plan.AntiPatterns(nil))
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return a.Span.Start - b.Span.Start })
	return findings
}

func onForgeRecords(journals bool) func(*lint.RepositoryPass) {
	return onSkillFiles(func(p skillPass) {
		for _, r := range forgeRecords.Of(p.Repository) {
			if r.isJournal() == journals {
				p.checked(r.path)
				p.reportFaults(r.path, r.faults)
			}
		}
	})
}

var _ = register(lint.Rule{
	ID: "forge/journal", Severity: lint.Error,
	Summary: "A pipeline's journal is malformed or contradicts itself: its steps are out of order, do not match its " +
		"status or its command, or went on after a failure that should have stopped them.",
	Reason: "Skill Forge resumes a chain from its journal and hardly checks it, so an edited one can skip a " +
		"failed test and export the skill.",
	OnRepository: onForgeRecords(true),
})

var _ = register(lint.Rule{
	ID: "forge/result", Severity: lint.Error,
	Summary: "A pipeline's result, or a workflow's result file that the emitter stamped, breaks its invariants: " +
		"the order of steps, the status that follows from them, its time, or a test's verdict.",
	Reason: "Automation branches on these files. Records from before Skill Forge 3.0 were typed by a model, and " +
		"only have to be JSON.",
	OnRepository: onForgeRecords(false),
})

// compareResults orders the results of one folder from the oldest. The -latest copy is the last of its second.
func compareResults(a, b *forgeRecord) int {
	rank := func(r *forgeRecord) int {
		const pastEveryNumber = 1000
		if r.name.IsLatest {
			return pastEveryNumber
		}
		return r.name.Number
	}
	return cmp.Or(strings.Compare(a.root.Get("timestamp").Text, b.root.Get("timestamp").Text), rank(a)-rank(b))
}

// currentChains returns the records that say how a chain stands: each journal that no result has overtaken,
// and the newest result of each folder unless its run has such a journal.
func currentChains(records []*forgeRecord) (current []*forgeRecord) {
	newest := map[string]*forgeRecord{}
	for _, r := range records {
		dir := source.Parent(r.path)
		if r.chain != nil && !r.isJournal() && (newest[dir] == nil || compareResults(r, newest[dir]) > 0) {
			newest[dir] = r
		}
	}
	resultOf, hasJournal := map[string]*forgeRecord{}, map[string]bool{}
	for _, r := range newest {
		other := resultOf[r.chain.RunID]
		if other == nil || cmp.Or(compareResults(r, other), strings.Compare(r.path, other.path)) > 0 {
			resultOf[r.chain.RunID] = r
		}
	}
	for _, r := range records {
		if r.chain == nil || !r.isJournal() {
			continue
		}
		if result := resultOf[r.chain.RunID]; result == nil || result.chain.Halted() != nil {
			current, hasJournal[r.chain.RunID] = append(current, r), true
		}
	}
	for id, r := range resultOf {
		if !hasJournal[id] {
			current = append(current, r)
		}
	}
	return current
}

var _ = register(lint.Rule{
	ID: "forge/halted", Severity: lint.Note,
	Summary: "A tracked chain is halted: its journal, or the newest pipeline result of a folder, says so.",
	Reason:  "The skill was not exported, and the work waits for someone. The help gives the repair route.",
	OnRepository: onSkillFiles(func(p skillPass) {
		for _, r := range currentChains(forgeRecords.Of(p.Repository)) {
			if step := r.chain.Halted(); step != nil && len(r.faults) == 0 {
				p.report(lint.Finding{
					Place:   lint.AtSpan(r.path, step.Code, step.Span),
					Value:   r.chain.RunID + " " + step.Reason,
					Message: "the chain is halted at " + step.Code + " with " + quote(step.Reason),
					Help:    r.chain.Route(),
				})
			}
		}
	}),
})

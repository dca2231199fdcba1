package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
)

const runReading = "RunReading"

var _ = register(lint.Rule{
	ID: "evidence/missing", Severity: lint.Error, Guarded: true,
	Summary: "A new RunEvidence refers to a path, a line or a record that is not there before, during or after the " +
		"change. It is a warning for a single commit, and for the file of a RunReading.",
	Reason: "Evidence that nobody can open proves nothing, and may be invented. Only a `reference` that is plainly " +
		"`PATH`, `PATH:LINE`, `PATH::TEST` or an id counts. Prose, commands, URLs, globs, `owner/repo`, absolute " +
		"paths and what `.gitignore` covers do not.",
	OnChange: func(p *lint.ChangePass) {
		lint.VisitAll(addedRecords(p), func(r *bundle.Record) {
			if r.Type == bundle.RunEvidence || r.Type == runReading {
				checkReference(p, r)
			}
		})
	},
})

// addedRecords returns the readable records of Wisk's types that a change adds.
func addedRecords(p *lint.ChangePass) []*bundle.Record {
	var added []*bundle.Record
	for _, pair := range p.Pairs {
		if pair.New != nil && pair.New.Definition != nil && !pair.New.Unreadable && p.Adds(pair.New) {
			added = append(added, pair.New)
		}
	}
	return added
}

func checkReference(p *lint.ChangePass, r *bundle.Record) {
	// The facts do not keep this field: it is long, and only new records are asked for it.
	const key = "reference"
	reference := p.New.Read(r.Path).Front.Get(key).String()
	claim := p.New.ClaimOf(reference)
	if claim.Kind == bundle.NoClaim || r.Type == runReading && claim.Kind != bundle.FileClaim {
		return
	}
	confirms := func(b *bundle.Bundle) bool { return b.Confirms(r, claim) }
	if confirms(p.New) || confirms(p.Old) {
		return
	}
	finding := lint.Finding{
		Place:   lint.AtKey(r, key),
		Value:   reference,
		Message: "the reference " + quote(claim.Name) + " names nothing in the repository",
		Help:    "commit the file or correct the path; for what is kept elsewhere, give a URL or say where in words",
		Recheck: func(branch lint.Branch) bool {
			return !slices.ContainsFunc(slices.Concat(branch.Forks, branch.Own), confirms)
		},
	}
	lines, exists := p.New.LinesOf(r, claim)
	switch {
	case exists:
		finding.Message = fmt.Sprintf("the reference is to line %d of %s, which has %s",
			claim.Line, quote(claim.Name), lint.Count(lines, "line"))
		finding.Help = "give the line that shows it, or the path alone"
	case claim.Kind == bundle.RecordClaim:
		finding.Message = "the reference " + quote(claim.Name) + " names no record"
		finding.Help = "commit the record, or give the id that it has"
	}
	if !p.IsBranch || r.Type == runReading {
		finding.Default = lint.Warning
	}
	p.Report(finding)
}

var _ = register(lint.Rule{
	ID: "evidence/no-change", Severity: lint.Warning,
	Summary: "A branch's run reports `updated`, `proposed`, `refined` or `promoted`, and the branch changes no wiki " +
		"entry, skill or proposal. Or a new record's `skill_version` is above the skill's own.",
	Reason: "The record tells of knowledge that the repository never got, and later sessions build on it.",
	OnChange: func(p *lint.ChangePass) {
		for _, r := range addedRecords(p) {
			checkUsedVersion(p, r)
		}
		if p.IsBranch {
			checkReportedChanges(p)
		}
	},
})

// resultsOfChange are the results by which a run says that it changed the knowledge.
var resultsOfChange = []string{"updated", "proposed", "refined", "promoted"}

func checkReportedChanges(p *lint.ChangePass) {
	var outcomes []*bundle.Record
	for _, run := range runsOfBranch(p) {
		outcome := run.Outcome()
		// A run that was published open may have made its change back then.
		if outcome == nil || !p.Adds(run.Record) {
			continue
		}
		if slices.Contains(resultsOfChange, outcome.Text(bundle.FieldResultState)) {
			outcomes = append(outcomes, outcome)
		}
	}
	if outcomes == nil || slices.ContainsFunc(p.Pairs, changesKnowledge) {
		return
	}
	if p.Files.Touched(discover.IsSkillFile) != nil {
		return
	}
	for _, outcome := range outcomes {
		state := outcome.Text(bundle.FieldResultState)
		p.Report(lint.Finding{
			Place:   lint.At(outcome, bundle.FieldResultState),
			Value:   state,
			Message: "the run reports " + quote(state) + ", but the branch changes no wiki entry, skill or proposal",
			Help:    "commit what the run wrote, or give the result that is true, such as `no-change`",
		})
	}
}

func changesKnowledge(pair bundle.Pair) bool {
	mayBeKnowledge := func(r *bundle.Record) bool {
		types := []string{bundle.WikiEntry, bundle.AgentSkill, bundle.SkillProposal}
		return r != nil && (r.Unreadable || slices.Contains(types, r.Type))
	}
	isOnlyMoved := pair.Old != nil && pair.New != nil && !pair.IsEdit()
	return !isOnlyMoved && (mayBeKnowledge(pair.Old) || mayBeKnowledge(pair.New))
}

func checkUsedVersion(p *lint.ChangePass, r *bundle.Record) {
	used := r.Text(fieldSkillVersion)
	if used == "" {
		return
	}
	skill := p.New.Follow(r, bundle.FieldOfType(bundle.SkillUsingTypes(), r.Type))
	// The version of a managed skill depends on the Wisk that the agent had.
	if skill == nil || skill.Unreadable || skill.Origin != bundle.Tracked {
		return
	}
	hasReached := func(b *bundle.Bundle) bool {
		return slices.ContainsFunc(versionsOf(b, skill.ID), func(known string) bool { return !isAbove(used, known) })
	}
	if hasReached(p.New) || hasReached(p.Old) {
		return
	}
	p.Report(lint.Finding{
		Place: lint.At(r, fieldSkillVersion),
		Value: used,
		Message: "the record used version " + quote(used) + " of " + quote(skill.ID) +
			", which is only at " + quote(skill.Text(bundle.FieldVersion)),
		Help:    "give the version that was followed, or commit the newer skill",
		Related: []lint.Related{{Place: lint.At(skill, bundle.FieldVersion), Message: "the skill's version"}},
		Recheck: func(branch lint.Branch) bool { return !slices.ContainsFunc(branch.Own, hasReached) },
	})
}

// versionsOf returns the versions of a skill, and of the candidates that are proposed for it.
func versionsOf(b *bundle.Bundle, skillID string) []string {
	var versions []string
	for _, skill := range b.WithID(skillID) {
		versions = append(versions, skill.Text(bundle.FieldVersion))
	}
	for _, proposal := range b.OfType(bundle.SkillProposal) {
		target := b.Follow(proposal, bundle.FieldTargetSkill)
		if target != nil && target.ID == skillID && proposal.Has(fieldCandidateVersion) {
			versions = append(versions, proposal.Text(fieldCandidateVersion))
		}
	}
	return versions
}

// isAbove reports whether a version is plainly later than another. Only numbers with dots are compared.
func isAbove(version, other string) bool {
	numbers, otherNumbers := versionNumbers(version), versionNumbers(other)
	return numbers != nil && otherNumbers != nil && slices.Compare(numbers, otherNumbers) > 0
}

// versionNumbers leaves out the zeros at the end, so that 1.0 is 1.0.0. It returns nil for any other form.
func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	for len(numbers) > 1 && numbers[len(numbers)-1] == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	return numbers
}

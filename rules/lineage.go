package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var (
	fieldSkillUsed        = bundle.NewField("skill_used", bundle.Experience)
	fieldSkillVersion     = bundle.NewField("skill_version", bundle.Experience, bundle.RunSkillUse)
	fieldDecision         = bundle.NewField("decision", bundle.SkillEvaluation)
	fieldCandidateVersion = bundle.NewField("candidate_version", bundle.SkillProposal)
)

var hidesUngrounded = []string{"lineage/ungrounded"}

var _ = register(lint.Rule{
	ID: "lineage/unresolved", Severity: lint.Error, MarksField: true, Hides: hidesUngrounded,
	Summary: "A lineage field, such as a WikiEntry's `evidence` or a skill's `derived_from`, names no record or one " +
		"of the wrong type.",
	Reason: "Nothing shows what the knowledge rests on. " +
		"A value may be an id, a path or a Markdown link; URLs pass. " +
		"A proposal's `target_skill` has to exist once it is accepted.",
	OnWisk: func(p *lint.BundlePass) {
		eachFaulty(p.Bundle, func(ref *faultyRef) {
			finding := unresolvedFinding(p.Bundle, ref)
			finding.Topic = lint.Topic{} // each is shown, and speaks for its whole file
			p.Report(finding)
		}, faultLineage)
	},
})

// onCiting runs a check on each record that cites its sources, such as a wiki entry.
func onCiting(check func(*lint.BundlePass, *bundle.Record)) func(*lint.BundlePass) {
	return func(p *lint.BundlePass) {
		for _, citing := range bundle.CitingTypes() {
			for _, r := range p.OfType(citing.Type) {
				check(p, r)
			}
		}
	}
}

var _ = register(lint.Rule{
	ID: "lineage/ungrounded", Severity: lint.Warning,
	Summary: "An active WikiEntry cites no run or Experience; or an active or experimental skill, or a proposal, " +
		"cites no WikiEntry, run or Experience.",
	Reason: "Agents act on it as something learned, and nothing shows that it was. " +
		"A link in the body counts, and so does a path or id in backticks.",
	OnWisk: onCiting(func(p *lint.BundlePass, r *bundle.Record) {
		field := bundle.FieldOfType(bundle.CitingTypes(), r.Type)
		wanted := "WikiEntry, run or Experience"
		if r.Type != bundle.SkillProposal && !r.StatusIn("active", "experimental") || r.Faulty(field) {
			return
		}
		sources, external := p.Sources(r)
		if r.Type == bundle.WikiEntry {
			sources = slices.DeleteFunc(sources, func(s *bundle.Record) bool { return s.Type == bundle.WikiEntry })
			wanted = "run or Experience"
		}
		if len(sources) == 0 && !external {
			p.Report(lint.Finding{
				Place:   lint.At(r, field),
				Message: fmt.Sprintf("%s %s cites no %s", r.Type, quote(r.ID), wanted),
				Help:    "list what it rests on in `" + field.Name() + "`, or cite that in the body",
			})
		}
	}),
})

// completeCitation matches what can only be meant as one whole id or path: no wildcard, ellipsis or placeholder.
var completeCitation = sync.OnceValue(func() *regexp.Regexp {
	const name, stamp = `[A-Za-z0-9]+([-_][A-Za-z0-9]+)*`, `\d{8}T\d{6}Z-`
	const run = `runs/` + stamp + name + `(\.md)?`
	const handoff = `handoffs/` + name
	const recordFile = `(handoffs|records)/` + name + `(\.md)?`
	const runFile = `runs/(` + name + `\.md|` + stamp + name + `)`
	const path = `([\w.-]*/)*experiences/(` + recordFile + `|` + runFile + `)`
	return regexp.MustCompile(`^(` + run + `|` + handoff + `|` + path + `)$`)
})

var _ = register(lint.Rule{
	ID: "lineage/broken-citation", Severity: lint.Warning, Hides: hidesUngrounded,
	Summary: "The body of a WikiEntry or skill cites, in backticks, a complete id or path of a run, Handoff or " +
		"Experience that does not exist.",
	Reason: "This is how real wikis cite their evidence, and a made-up citation looks just like a true one.",
	OnWisk: onCiting(func(p *lint.BundlePass, r *bundle.Record) {
		for fact := range r.Each(bundle.FactCitedCode) {
			if r.Type == bundle.SkillProposal || !strings.Contains(fact.Text, "s/") {
				continue
			}
			if !completeCitation().MatchString(fact.Text) || p.Cited(r, fact.Text) != nil {
				continue
			}
			spans := p.Document(r.Path).Markdown().CodeSpans
			if _, excluded := p.FollowLink(r.Path, fact.Text, true); excluded || fact.Item >= len(spans) {
				continue
			}
			finding := lint.Finding{
				Place:   lint.AtKey(r, "citation"),
				Value:   fact.Text,
				Message: "the cited " + quote(fact.Text) + " does not exist",
				Help:    "correct the citation, or remove the claim that rests on it",
			}
			finding.Span = &spans[fact.Item].Span
			id := source.Base(source.Parent(fact.Text)) + "/" + strings.TrimSuffix(source.Base(fact.Text), ".md")
			finding.Suggest = func() string {
				return nearestIDHelp(p.Bundle, id, []string{bundle.LoopRun, bundle.Handoff})
			}
			p.Report(finding)
		}
	}),
})

var _ = register(lint.Rule{
	ID: "lineage/weak-source", Severity: lint.Warning, Hides: hidesUngrounded,
	Summary: "An active WikiEntry or skill rests only on deprecated or draft entries, or on runs that never closed.",
	Reason:  "It is offered to agents as settled, and what it rests on is not.",
	OnWisk: onCiting(func(p *lint.BundlePass, r *bundle.Record) {
		if !r.StatusIn("active") {
			return
		}
		sources, external := p.Sources(r)
		var related []lint.Related
		for _, cited := range sources {
			if cited.Origin != bundle.Tracked || cited.Type == bundle.Experience {
				return
			}
			if !cited.StatusIn("draft", "deprecated", "scaffold", "in_progress") {
				return
			}
			related = append(related, lint.Related{
				Place:   lint.At(cited, bundle.FieldStatus),
				Message: "this source is " + cited.Status(),
			})
		}
		if related != nil && !external {
			p.Report(lint.Finding{
				Place:   lint.At(r, bundle.FieldStatus),
				Related: related,
				Help:    "take it out of use until a closed run or an active entry bears it out, then cite that",
				Message: fmt.Sprintf("%s is active, but rests only on unsettled sources, such as %s",
					quote(r.ID), quote(sources[0].ID)),
			})
		}
	}),
})

var _ = register(lint.Rule{
	ID: "lineage/skill-version", Severity: lint.Warning, Hides: hidesUngrounded,
	Summary: "An Experience has `skill_used` and no `skill_version`.",
	Reason:  "A candidate and the skill in use can only be compared if each Experience says which one it followed.",
	OnWisk: func(p *lint.BundlePass) {
		for _, r := range p.OfType(bundle.Experience) {
			skill := r.Text(fieldSkillUsed)
			if skill != "" && !r.Has(fieldSkillVersion) && !r.Faulty(fieldSkillVersion) {
				p.Report(lint.Finding{
					Place:   lint.At(r, fieldSkillUsed),
					Value:   skill,
					Message: "the Experience used " + quote(skill) + ", and does not say which version",
					Help:    "add `skill_version`, with the version that was used",
				})
			}
		}
	},
})

var _ = register(lint.Rule{
	ID: "lineage/decision", Severity: lint.Warning, Hides: hidesUngrounded,
	Summary: "A proposal's status contradicts its latest evaluation, or an active skill is the candidate of a " +
		"proposal that is not accepted.",
	Reason: "The record of why a skill is in use no longer says what happened.",
	OnWisk: func(p *lint.BundlePass) {
		latest, latestTime := map[*bundle.Record]*bundle.Record{}, map[*bundle.Record]time.Time{}
		for _, evaluation := range p.OfType(bundle.SkillEvaluation) {
			proposal := p.Follow(evaluation, bundle.FieldProposal)
			if at, _ := evaluation.Time(bundle.FieldTimestamp); !at.Before(latestTime[proposal]) {
				latest[proposal], latestTime[proposal] = evaluation, at
			}
		}
		accepted := acceptedSkills(p.Bundle)
		for _, proposal := range p.OfType(bundle.SkillProposal) {
			status := proposal.Status()
			if evaluation := latest[proposal]; evaluation != nil && contradicts(evaluation, status) {
				p.Report(lint.Finding{
					Place: lint.At(proposal, bundle.FieldStatus),
					Value: status,
					Help: "make the status agree with the evaluation, " +
						"or evaluate the proposal again and record the result",
					Message: fmt.Sprintf("the proposal is %s, but its latest evaluation says %s",
						status, evaluation.Text(fieldDecision)),
					Related: []lint.Related{
						{Place: lint.At(evaluation, fieldDecision), Message: "the latest evaluation"},
					},
				})
			}
			skill := p.Follow(proposal, bundle.FieldCandidateSkill)
			if skill == nil || skill.Origin != bundle.Tracked || !skill.StatusIn("active") {
				continue
			}
			if !proposal.StatusIn("draft", "evaluating", "rejected") {
				continue
			}
			// A proposal says nothing against a skill if it is for a later version, or an accepted one replaced it.
			version := proposal.Text(fieldCandidateVersion)
			isOfThisVersion := version == skill.Text(bundle.FieldVersion)
			isOfNewSkill := version == "" && skill != p.Follow(proposal, bundle.FieldTargetSkill)
			if !accepted[skill] && (isOfThisVersion || isOfNewSkill) {
				p.Report(lint.Finding{
					Place:   lint.At(skill, bundle.FieldStatus),
					Value:   proposal.ID,
					Help:    "set the skill back to experimental until its proposal has been evaluated and accepted",
					Message: fmt.Sprintf("the skill is active, but its proposal %s is %s", quote(proposal.ID), status),
					Related: []lint.Related{{Place: lint.At(proposal, bundle.FieldStatus), Message: "the proposal"}},
				})
			}
		}
	},
})

// contradicts reports whether an evaluation says the opposite of a proposal's status.
func contradicts(evaluation *bundle.Record, status string) bool {
	opposite := map[string]string{"accepted": "rejected", "rejected": "accepted"}[status]
	return evaluation.Has(fieldDecision) && evaluation.Text(fieldDecision) == opposite
}

// acceptedSkills returns the skills that an accepted proposal put forward, at their present version if it names one.
func acceptedSkills(b *bundle.Bundle) map[*bundle.Record]bool {
	skills := map[*bundle.Record]bool{}
	for _, proposal := range b.OfType(bundle.SkillProposal) {
		if !proposal.StatusIn("accepted") {
			continue
		}
		for _, field := range []bundle.Field{bundle.FieldCandidateSkill, bundle.FieldTargetSkill} {
			skill := b.Follow(proposal, field)
			if skill == nil {
				continue
			}
			isOfThisVersion := proposal.Text(fieldCandidateVersion) == skill.Text(bundle.FieldVersion)
			if isOfThisVersion || !proposal.Has(fieldCandidateVersion) {
				skills[skill] = true
			}
		}
	}
	return skills
}

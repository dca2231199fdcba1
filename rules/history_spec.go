package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

func isOfType(recordType string) func(*lint.ChangePass, *bundle.Record) bool {
	return func(_ *lint.ChangePass, old *bundle.Record) bool {
		return old.Type == recordType && old.Definition != nil
	}
}

var _ = register(lint.Rule{
	ID: "history/pin-changed", Severity: lint.Error, Guarded: true, Hides: []string{"pin/*", "ref/unknown-managed"},
	Summary: "A run's pin or its `run_spec` changed or went, whether the run is open or closed.",
	Reason: "A snapshot that is swapped along with its digest passes every check of one tree. " +
		"A run keeps the contract that it started under.",
	OnChange: onRevisions(isOfType(bundle.LoopRun), func(p *lint.ChangePass, r *revision) {
		if r.Old.Has(bundle.FieldPinSnapshot) && !p.Old.Sealed(r.Old) {
			r.unreadable(p, "a pinned run", "restore the file")
		}
		mayBeRepair := func() bool { return slices.Contains(p.Faults().Old[r.Old], bundle.FieldRunSpec.Name()) }
		if !r.Old.Has(bundle.FieldPinSnapshot) && (p.Old.Sealed(r.Old) || mayBeRepair()) {
			return // it had no pin, so this is an ordinary edit or repair
		}
		pin := []bundle.Field{bundle.FieldPinSnapshot, bundle.FieldPinVersion, bundle.FieldPinDigest}
		for _, key := range append([]string{bundle.FieldRunSpec.Name()}, bundle.Names(pin)...) {
			if slices.Contains(r.keys, key) {
				const help = "restore the published pin; for another contract, start a run with `wisk start \"TASK\"`"
				finding := r.finding(key, "a published run", help)
				for _, field := range pin {
					finding.Value += r.New.Text(field)
				}
				p.Report(finding)
				return
			}
		}
	}),
})

var _ = register(lint.Rule{
	ID: "history/unpinned", Severity: lint.Error, Guarded: true,
	Summary: "A new run has no pin.",
	Reason: "Wisk pins every run that it starts, and an unpinned one escapes the goal rules. " +
		"Existing runs, and all of a bundle's first commit, count as legacy.",
	OnChange: func(p *lint.ChangePass) {
		for _, pair := range p.Pairs {
			r := pair.New
			if r == nil || r.Type != bundle.LoopRun || r.Definition == nil || r.Unreadable || !p.Adds(r) {
				continue
			}
			isThere := func(field bundle.Field) bool { return r.Has(field) || r.HasFaultyValue(field) }
			if !slices.ContainsFunc(pinFields, isThere) {
				p.Report(lint.Finding{
					Place:      lint.AtRecord(r),
					Message:    "the new run " + quote(r.ID) + " has no pin",
					Help:       "never write a pin by hand; " + startAgain(p.New, r),
					Transition: &lint.Transition{New: bundle.ContentDigest(p.New.Read(r.Path))},
				})
			}
		}
	},
})

var _ = register(lint.Rule{
	ID: "history/spec-version", Severity: lint.Error, Guarded: true, Hides: []string{"pin/*"},
	Summary: "A RunSpec's contract changed and its `version` did not, or its version went down.",
	Reason: "Runs name their RunSpec by version. If one version has two sets of requirements, nobody can tell which " +
		"a run had to meet. Its title, notes and body may change freely.",
	OnChange: onRevisions(isOfType(bundle.RunSpec), func(p *lint.ChangePass, r *revision) {
		was, now := p.Old.Effective(r.Old, true)[0].Version, p.New.Effective(r.New, true)[0].Version
		key, order := bundle.FieldVersion.Name(), bundle.CompareVersions(now, was)
		if order > 0 || r.New.Unreadable || r.Old.Unreadable || now == "" {
			return
		}
		if order == 0 {
			inContract := r.unfixed(p, changedContractKeys(r))
			if len(inContract) == 0 {
				return
			}
			key = inContract[0]
		}
		finding := r.finding(key, quote(r.New.ID), "raise its version above "+quote(was)+", or undo the edit")
		if order == 0 {
			finding.Place = lint.At(r.New, bundle.FieldVersion)
			finding.Message += ", but its version is still " + quote(now)
			finding.Related = []lint.Related{{Place: lint.AtKey(r.New, key), Message: "the contract changed here"}}
		}
		finding.Topic = specTopic(r.New)
		p.Report(finding)
	}),
})

// contractFields are those of a RunSpec that say what it asks of a run.
func contractFields() []bundle.Field {
	fields := []bundle.Field{bundle.FieldParentSpec, bundle.FieldAllowedStates}
	for _, requirable := range bundle.RequirableTypes() {
		fields = append(fields, requirable.Field)
	}
	return fields
}

// changedContractKeys returns the edited keys of a RunSpec that change what it asks of a run.
func changedContractKeys(r *revision) []string {
	contract := contractFields()
	var keys []string
	for _, key := range r.keys {
		at := slices.Index(bundle.Names(contract), key)
		if at >= 0 && !maps.Equal(setOf(r.Old.Texts(contract[at])), setOf(r.New.Texts(contract[at]))) {
			keys = append(keys, key)
		}
	}
	// Under a parent, an empty list of result states lifts the limit that an absent one inherits.
	states := bundle.FieldAllowedStates
	if r.New.Has(bundle.FieldParentSpec) && r.Old.Has(states) != r.New.Has(states) {
		keys = append(keys, states.Name())
	}
	return keys
}

// specTopic ties the findings about a RunSpec to those about the pins of it.
func specTopic(spec *bundle.Record) lint.Topic { return lint.Topic{Path: spec.Path, Name: "version"} }

var _ = register(lint.Rule{
	ID: "history/skill-version", Severity: lint.Warning, Guarded: true,
	Summary: "An AgentSkill's procedure changed and its `version` did not.",
	Reason:  "Runs record the version that they followed. If it names two procedures, their evidence is mixed up.",
	OnChange: onRevisions(isOfType(bundle.AgentSkill), func(p *lint.ChangePass, r *revision) {
		version := r.New.Text(bundle.FieldVersion)
		if slices.Contains(r.keys, body) && version == r.Old.Text(bundle.FieldVersion) {
			finding := r.finding(body, quote(r.New.ID), "raise its version above "+quote(version)+", or undo the edit")
			finding.Related = []lint.Related{{Place: finding.Place, Message: "the procedure changed here"}}
			finding.Place = lint.At(r.New, bundle.FieldVersion)
			finding.Message += ", but its version is still " + quote(version)
			p.Report(finding)
		}
	}),
})

var _ = register(lint.Rule{
	ID: "history/promotion", Severity: lint.Warning, Guarded: true,
	Summary: "A skill became `active` with no accepted proposal, and no run or Experience that used it.",
	Reason:  "Every later session follows an active skill. A candidate is meant to earn that as `experimental` first.",
	OnChange: func(p *lint.ChangePass) {
		for _, pair := range p.Pairs {
			skill := pair.New
			if skill == nil || skill.Type != bundle.AgentSkill || !skill.StatusIn("active") {
				continue
			}
			if !p.Adds(skill) && (pair.Old == nil || !pair.Old.StatusIn("experimental", "deprecated")) {
				continue
			}
			if !vouchedSkills.Of(p.New)[skill] {
				p.Report(lint.Finding{
					Place: lint.At(skill, bundle.FieldStatus),
					Message: "the skill " +
						quote(skill.ID) + " became active, with no accepted proposal and no run that used it",
					Help:       "set its status to experimental until a run has used it",
					Transition: &lint.Transition{New: bundle.ContentDigest(p.New.Read(skill.Path))},
				})
			}
		}
	},
})

// vouchedSkills are those that an accepted proposal put forward, or that were used.
var vouchedSkills = bundle.Derive(func(b *bundle.Bundle) map[*bundle.Record]bool {
	skills := acceptedSkills(b)
	for _, user := range bundle.SkillUsingTypes() {
		for _, r := range b.OfType(user.Type) {
			for fact := range r.Each(user.Field) {
				skills[b.Resolve(r, fact).Target] = true
			}
		}
	}
	return skills
})

func isVerified(p *lint.ChangePass, old *bundle.Record) bool {
	return p.Old.HasTrustFields() && old.Has(bundle.FactVerified)
}

var _ = register(lint.Rule{
	ID: "history/stale-verification", Severity: lint.Warning, Guarded: true,
	Summary: "A document's text changed, and a `human:` verification still counts as current.",
	Reason: "Readers would trust the new text as human-reviewed. " +
		"A verification lapses once `generated.at` is later than it. White space and link repairs are not changes.",
	OnChange: onRevisions(isVerified, func(p *lint.ChangePass, r *revision) {
		generated, verified := r.after.Front.Get("generated").Get("at"), r.after.Front.Get("verified")
		if !slices.Contains(r.keys, body) || slices.Contains(r.keys, "verified") {
			return
		}
		if !same(generated, r.before.Front.Get("generated").Get("at")) {
			return
		}
		written, _ := schema.ParseOKFTime(generated.String())
		for _, event := range verified.Each() {
			if isCurrentHumanReview(&event, written) {
				by := event.Get("by")
				const help = "set generated.at to the time of this edit, and leave `verified` for a person to renew"
				finding := r.finding(body, "the document", help)
				finding.Related = []lint.Related{{Place: finding.Place, Message: "the text changed here"}}
				finding.Span = &by.Span
				finding.Message = fmt.Sprintf("the text changed, but still counts as verified by %s", quote(by.Text))
				p.Report(finding)
				return
			}
		}
	}),
})

func isCurrentHumanReview(event *document.Value, written time.Time) bool {
	at, valid := schema.ParseOKFTime(event.Get("at").String())
	return valid && !at.Before(written) && strings.HasPrefix(event.Get("by").String(), "human:")
}

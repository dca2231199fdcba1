package rules

import (
	"fmt"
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
	Reason:  "A snapshot that is swapped along with its digest passes every check of one tree. A run keeps the contract that it started under.",
	OnChange: onRevisions(isOfType(bundle.LoopRun), func(p *lint.ChangePass, r *revision) {
		if r.Old.Has(bundle.PinSnapshot) && !p.Old.Sealed(r.Old) {
			r.unreadable(p, "a pinned run", "restore the file"+orAllow)
		}
		if !r.Old.Has(bundle.PinSnapshot) && (p.Old.Sealed(r.Old) || slices.Contains(p.OldFaults[r.Old], "run_spec")) {
			return // it had no pin, so this is an ordinary edit or repair
		}
		for _, key := range []string{"run_spec", bundle.PinSnapshot, bundle.PinVersion, bundle.PinDigest} {
			if slices.Contains(r.keys, key) {
				finding := r.finding(key, "a published run", "restore the pin, and start a new run for another contract"+orAllow)
				finding.Value += r.New.Text(bundle.PinSnapshot) + r.New.Text(bundle.PinVersion) + r.New.Text(bundle.PinDigest)
				p.Report(finding)
				return
			}
		}
	}),
})

var _ = register(lint.Rule{
	ID: "history/unpinned", Severity: lint.Error, Guarded: true,
	Summary: "A new run has no pin.",
	Reason:  "Wisk pins every run that it starts, and an unpinned one escapes the goal rules. Existing runs, and all of a bundle's first commit, count as legacy.",
	OnChange: func(p *lint.ChangePass) {
		for _, pair := range p.Pairs {
			r := pair.New
			if r != nil && r.Type == bundle.LoopRun && r.Definition != nil && !r.Broken && p.Adds(r) && !slices.ContainsFunc(pinFields, func(key string) bool { return r.Has(key) || r.Malformed(key) }) {
				p.Report(lint.Finding{
					Place: lint.At(r, ""), Message: "the new run " + quote(r.ID) + " has no pin", Help: "start runs with `wisk start`" + orAllow,
					Transition: &lint.Transition{New: bundle.ContentDigest(p.New.Read(r.Path))},
				})
			}
		}
	},
})

var _ = register(lint.Rule{
	ID: "history/spec-version", Severity: lint.Error, Guarded: true, Hides: []string{"pin/*"},
	Summary: "A RunSpec's contract changed and its `version` did not, or its version went down.",
	Reason:  "A version has to name one contract, or no pin can be compared with it. Its title, notes and body may change freely.",
	OnChange: onRevisions(isOfType(bundle.RunSpec), func(p *lint.ChangePass, r *revision) {
		was, now := p.Old.Effective(r.Old, true)[0].Version, p.New.Effective(r.New, true)[0].Version
		key, order := "version", bundle.CompareVersions(now, was)
		if order > 0 || r.New.Broken || r.Old.Broken || now == "" {
			return
		}
		if order == 0 {
			inContract := slices.DeleteFunc(slices.Clone(r.keys), func(key string) bool {
				isContract := key == "parent_spec" || key == bundle.AllowedStates || strings.HasPrefix(key, "required_") && r.Old.Definition.Properties[key] != nil
				if !isContract {
					return true
				}
				was := slices.Sorted(slices.Values(r.Old.Texts(key)))
				now := slices.Sorted(slices.Values(r.New.Texts(key)))
				return slices.Equal(slices.Compact(was), slices.Compact(now))
			})
			// Under a parent, an empty list of result states lifts the limit that an absent one inherits.
			if r.New.Has("parent_spec") && r.Old.Has(bundle.AllowedStates) != r.New.Has(bundle.AllowedStates) {
				inContract = append(inContract, bundle.AllowedStates)
			}
			if inContract = r.unfixed(p, inContract); len(inContract) == 0 {
				return
			}
			key = inContract[0]
		}
		finding := r.finding(key, quote(r.New.ID), "give it a version above "+quote(was)+orAllow)
		if order == 0 {
			finding.Place, finding.Message = lint.At(r.New, "version"), finding.Message+", but its version is still "+quote(now)
			finding.Related = []lint.Related{{Place: lint.At(r.New, key), Message: "the contract changed here"}}
		}
		finding.Topic = specTopic(r.New)
		p.Report(finding)
	}),
})

// specTopic ties the findings about a RunSpec to those about the pins of it.
func specTopic(spec *bundle.Record) lint.Topic { return lint.Topic{Path: spec.Path, Name: "version"} }

var _ = register(lint.Rule{
	ID: "history/skill-version", Severity: lint.Warning, Guarded: true,
	Summary: "An AgentSkill's procedure changed and its `version` did not.",
	Reason:  "Runs record the version that they followed. If it names two procedures, their evidence is mixed up.",
	OnChange: onRevisions(isOfType(bundle.AgentSkill), func(p *lint.ChangePass, r *revision) {
		if version := r.New.Text("version"); slices.Contains(r.keys, body) && version == r.Old.Text("version") {
			finding := r.finding(body, quote(r.New.ID), "raise the version"+orAllow)
			finding.Related = []lint.Related{{Place: finding.Place, Message: "the procedure changed here"}}
			finding.Place, finding.Message = lint.At(r.New, "version"), finding.Message+", but its version is still "+quote(version)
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
			if skill == nil || skill.Type != bundle.AgentSkill || !skill.StatusIn("active") || !p.Adds(skill) && (pair.Old == nil || !pair.Old.StatusIn("experimental", "deprecated")) {
				continue
			}
			if !vouchedSkills(p.New)[skill] {
				p.Report(lint.Finding{
					Place: lint.At(skill, "status"), Message: "the skill " + quote(skill.ID) + " became active, with no accepted proposal and no run that used it",
					Help: "keep it experimental until a run has used it" + orAllow, Transition: &lint.Transition{New: bundle.ContentDigest(p.New.Read(skill.Path))},
				})
			}
		}
	},
})

func vouchedSkills(b *bundle.Bundle) map[*bundle.Record]bool {
	return bundle.Derived(b, "vouched skills", func() map[*bundle.Record]bool {
		skills := acceptedSkills(b)
		for recordType, key := range map[string]string{bundle.RunSkillUse: "skill", bundle.Experience: "skill_used", bundle.LoopRun: "skills_consulted"} {
			for _, r := range b.OfType(recordType) {
				for fact := range r.Each(key) {
					skills[b.Resolve(r, fact).Target] = true
				}
			}
		}
		return skills
	})
}

var _ = register(lint.Rule{
	ID: "history/stale-verification", Severity: lint.Warning, Guarded: true,
	Summary: "A document's text changed, and a `human:` verification still counts as current.",
	Reason:  "Readers would trust the new text as human-reviewed. A verification lapses once `generated.at` is later than it. White space and link repairs are not changes.",
	OnChange: onRevisions(func(_ *lint.ChangePass, old *bundle.Record) bool { return old.Has(bundle.FactVerified) }, func(p *lint.ChangePass, r *revision) {
		generated, verified := r.after.Front.Get("generated").Get("at"), r.after.Front.Get("verified")
		if !slices.Contains(r.keys, body) || slices.Contains(r.keys, "verified") || !same(generated, r.before.Front.Get("generated").Get("at")) {
			return
		}
		written, _ := schema.ParseOKFTime(generated.String())
		for _, event := range verified.Each() {
			if by := event.Get("by"); isCurrentHumanReview(&event, written) {
				finding := r.finding(body, "the document", "set generated.at to now, or have it verified again"+orAllow)
				finding.Related = []lint.Related{{Place: finding.Place, Message: "the text changed here"}}
				finding.Span, finding.Message = &by.Span, fmt.Sprintf("the text changed, but still counts as verified by %s", quote(by.Text))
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

var _ = register(lint.Rule{
	ID: "history/gate-loosened", Severity: lint.Warning, Guarded: true,
	Summary: "The change lowers a severity, or adds an exclude, an override, a suppression comment or a baseline entry.",
	Reason:  "An agent that is told to make the check pass may do just that. This shows it to the reviewer, and the same change cannot switch it off.",
	OnGate: func(p *lint.GatePass) {
		for _, loosening := range p.Loosenings {
			finding := lint.Finding{
				Place:   loosening.Place,
				Value:   loosening.What,
				Message: "this change " + loosening.What,
				Help:    "make sure that a reviewer agrees; nothing else is needed",
			}
			if loosening.Key == "marker" {
				finding.Topic = unreadableTopic(loosening.Path)
			}
			p.Report(finding)
		}
	},
})

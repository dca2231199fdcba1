package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var (
	fieldAccessMode  = bundle.NewField("mode", bundle.AccessPolicy)
	fieldAccessPaths = bundle.NewField("paths", bundle.AccessPolicy)
)

// runsOfBranch returns the runs that a change starts or adds to.
func runsOfBranch(p *lint.ChangePass) []*bundle.Run {
	var runs []*bundle.Run
	isListed := map[*bundle.Run]bool{nil: true}
	for _, r := range addedRecords(p) {
		if run := p.New.RunOf(r); r.Type != bundle.Handoff && !isListed[run] {
			isListed[run] = true
			runs = append(runs, run)
		}
	}
	return runs
}

// authorsOfBranch returns the runs that answer for all of a change. There are none for a single commit, or if a run
// cannot be read.
func authorsOfBranch(p *lint.ChangePass) []*bundle.Run {
	isUnreadableRun := func(pair bundle.Pair) bool {
		return pair.New != nil && pair.New.Unreadable && pair.New.Type == bundle.LoopRun
	}
	if !p.IsBranch || slices.ContainsFunc(p.Pairs, isUnreadableRun) {
		return nil
	}
	return runsOfBranch(p)
}

var _ = register(lint.Rule{
	ID: "role/access", Severity: lint.Error, Guarded: true,
	Summary: "Every run of a branch is under an AccessPolicy with `mode: enforced`, and the branch changes a file " +
		"outside its `paths` and the bundle.",
	Reason: "Wisk shows the policy to the agent, and cannot enforce it. The policy counts as it was published, and a " +
		"maintainer can approve the change.",
	OnChange: func(p *lint.ChangePass) {
		runs := authorsOfBranch(p)
		if runs == nil {
			return
		}
		var scopes []string
		for _, run := range runs {
			own := enforcedScopes(policyOf(p, run))
			if own == nil {
				return
			}
			scopes = append(scopes, own...)
		}
		scopes = slices.Compact(slices.Sorted(slices.Values(scopes)))
		outside := p.Files.Touched(func(file string) bool {
			inBundle := source.Within(file, p.New.Root) || source.Within(file, p.Old.Root)
			return !inBundle && !slices.ContainsFunc(scopes, func(scope string) bool { return inScope(file, scope) })
		})
		if outside == nil {
			return
		}
		p.Report(lint.Finding{
			Place: lint.At(runs[0].Record, bundle.FieldSessionType),
			Value: strings.Join(outside, "\n"),
			Message: "the branch changes " + quotedList(outside) + ", but the access policy of its runs allows only " +
				quotedList(scopes),
			Help:     "undo those changes, and leave that work to a session that may do it",
			Approval: lint.NeedsApproval,
		})
	},
})

func quotedList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return lint.List(quoted)
}

// policyOf returns a run's AccessPolicy as it was published, so that a branch cannot widen it for itself.
func policyOf(p *lint.ChangePass, run *bundle.Run) *bundle.Record {
	if published := p.Old.Follow(run.Record, bundle.FieldSessionType); published != nil {
		return p.Old.TermsOf(published).Policy
	}
	return p.New.TermsOf(p.New.Follow(run.Record, bundle.FieldSessionType)).Policy
}

// enforcedScopes returns the paths that a policy holds a session to; nil if it sets no limit that can be checked.
func enforcedScopes(policy *bundle.Record) []string {
	if policy == nil || policy.Unreadable || policy.Faulty(fieldAccessPaths) {
		return nil
	}
	if policy.Text(fieldAccessMode) != "enforced" {
		return nil
	}
	var scopes []string
	for _, written := range policy.Texts(fieldAccessPaths) {
		scope := path.Clean(strings.ReplaceAll(written, `\`, "/"))
		// A place on the agent's machine may hold the whole repository.
		if path.IsAbs(scope) || source.Escapes(scope) || strings.ContainsAny(scope, "~$:") {
			return nil
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// inScope reports whether a file is or lies in what a path or a glob names. A glob without a folder holds anywhere.
func inScope(file, scope string) bool {
	if scope == "." || source.Within(file, scope) {
		return true
	}
	if strings.HasPrefix(scope, "*") && !strings.Contains(scope, "/") {
		scope = "**/" + scope
	}
	return doublestar.MatchUnvalidated(scope, file) || doublestar.MatchUnvalidated(scope+"/**", file)
}

// role is the kind of work that Wisk gives a session.
type role string

const (
	unknownRole role = ""
	workRole    role = "work"
	wikiRole    role = "wiki"
	skillRole   role = "skill"
)

// managedRoles are by the id of a session type or a RunSpec that the others inherit from.
var managedRoles = map[string]role{
	"session-types/work": workRole, "run-specs/work": workRole,
	"session-types/experience": workRole, "run-specs/experience": workRole,
	"session-types/wiki": wikiRole, "run-specs/wiki": wikiRole,
	"session-types/skill": skillRole, "run-specs/skill": skillRole,
}

// sharedRole returns the role of all of some runs, by their session types and RunSpecs; unknownRole if those disagree.
func sharedRole(b *bundle.Bundle, runs []*bundle.Run) role {
	var roles []role
	for _, run := range runs {
		sessions := b.Lineage(b.Follow(run.Record, bundle.FieldSessionType))
		specs := b.Lineage(b.Follow(run.Record, bundle.FieldRunSpec))
		known := len(roles)
		for _, ancestor := range slices.Concat(sessions, specs) {
			if own := managedRoles[ancestor.ID]; own != unknownRole {
				roles = append(roles, own)
			}
		}
		if len(roles) == known {
			return unknownRole
		}
	}
	roles = slices.Compact(roles)
	if len(roles) != 1 {
		return unknownRole
	}
	return roles[0]
}

var _ = register(lint.Rule{
	ID: "role/overreach", Severity: lint.Warning,
	Summary: "A branch's runs are all of the work or experience role, and it writes a skill or decides a proposal. " +
		"Or they are all of the wiki role, and it promotes a skill or accepts a proposal.",
	Reason: "Wisk leaves that to a skill session, so that no agent turns one experience into everybody's procedure.",
	OnChange: func(p *lint.ChangePass) {
		runs := authorsOfBranch(p)
		shared := sharedRole(p.New, runs)
		if shared != workRole && shared != wikiRole {
			return
		}
		for _, pair := range p.Pairs {
			deed := overreachOf(p, pair, shared)
			if deed == "" {
				continue
			}
			p.Report(lint.Finding{
				Place: lint.At(pair.New, bundle.FieldStatus),
				Value: string(shared),
				Message: "the branch " + deed + " " + quote(pair.New.ID) +
					", but its runs are all of the " + string(shared) + " role",
				Help:    "record what was learned in the run, and leave this change to a skill session",
				Related: []lint.Related{{Place: lint.At(runs[0].Record, bundle.FieldSessionType), Message: "the role"}},
			})
		}
	},
})

// overreachOf returns what a change does to a record that a role may not do, or "".
func overreachOf(p *lint.ChangePass, pair bundle.Pair, shared role) string {
	r := pair.New
	if r == nil || r.Unreadable || pair.Old != nil && pair.Old.Unreadable {
		return ""
	}
	if source.Within(r.Path, bundle.ManagedFolder(p.New.Root)) {
		return "" // `wisk upgrade` wrote it
	}
	becomes := func(status string) bool { return r.StatusIn(status) && (pair.Old == nil || !pair.Old.StatusIn(status)) }
	switch {
	case r.Type == bundle.SkillProposal && becomes("accepted"):
		return "accepts the proposal"
	case r.Type == bundle.SkillProposal && becomes("rejected") && shared == workRole:
		return "rejects the proposal"
	case r.Type == bundle.AgentSkill && becomes("active"):
		return "promotes the skill"
	case r.Type == bundle.AgentSkill && shared == workRole && (pair.Old == nil || isRevised(p, pair)):
		return "writes the skill"
	default:
		return ""
	}
}

// isRevised reports whether a change alters what a record says, beyond its form and the paths that follow a rename.
func isRevised(p *lint.ChangePass, pair bundle.Pair) bool {
	if !pair.IsEdit() {
		return false
	}
	r := revisionOf(p, pair)
	return r != nil && len(r.keys) > 0
}

package bundle

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// The types of the policies that a SessionType names.
const (
	CadencePolicy = "CadencePolicy"
	ContextPolicy = "ContextPolicy"
	OutputPolicy  = "OutputPolicy"
)

// The fields of a SessionType that name its parent and its policies.
var (
	FieldExtends       = NewField("extends", SessionType)
	FieldCadencePolicy = NewField("cadence_policy", SessionType)
	FieldContextPolicy = NewField("context_policy", SessionType)
	FieldOutputPolicy  = NewField("output_policy", SessionType)
)

// Sessions returns the session types that Wisk would find, the managed ones included, in record order.
func (b *Bundle) Sessions() []*Record {
	sessions := slices.Clone(b.OfType(SessionType))
	for _, managed := range assets.Catalogue().Records {
		if managed.Type != SessionType {
			continue
		}
		session := b.ByID(managed.ID, SessionType)
		if session != nil && !session.Unreadable && !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b *Record) int { return source.ComparePaths(a.Path, b.Path) })
	return sessions
}

// DefaultSession returns the session type that Wisk goes by when a command names none, or nil.
func (b *Bundle) DefaultSession() *Record {
	if session := b.ByID("session-types/development", SessionType); session != nil {
		return session
	}
	sessions := b.Sessions()
	if len(sessions) == 0 {
		return nil
	}
	return sessions[0]
}

// IsScheduled reports whether Wisk considers a session type when it chooses one: no other may extend it.
func (b *Bundle) IsScheduled(session *Record) bool {
	extendsIt := func(other *Record) bool { return other.Text(FieldExtends) == session.ID }
	return session.ID != "session-types/base" && !slices.ContainsFunc(b.Sessions(), extendsIt)
}

// PolicyOf returns the policy that a session type names or inherits in a field, if that is a readable file under check.
func (b *Bundle) PolicyOf(session *Record, field Field) *Record {
	policy := b.inheritedPolicy(session, field)
	if policy == nil || policy.Origin != Tracked || policy.Unreadable {
		return nil
	}
	// Of the records with one id Wisk takes the first, so a managed one wins over a file in a later folder.
	comesFirst := func(twin *Record) bool {
		return twin.Type == policy.Type && source.ComparePaths(twin.Path, policy.Path) < 0
	}
	if slices.ContainsFunc(b.WithID(policy.ID), comesFirst) {
		return nil
	}
	return policy
}

func (b *Bundle) inheritedPolicy(session *Record, field Field) *Record {
	for _, ancestor := range b.Lineage(session) {
		if b.sets(ancestor, field) {
			return b.Follow(ancestor, field)
		}
		if ancestor.Origin == Catalogued && strings.HasPrefix(ancestor.Name(), "standard-") {
			return b.standardPolicy(ancestor, field)
		}
	}
	return nil
}

// standardPolicy returns a policy of a session type of the standard profile. Each is named after its session type.
func (b *Bundle) standardPolicy(session *Record, field Field) *Record {
	switch field {
	case FieldCadencePolicy:
		return b.ByID("cadence-policies/"+session.Name(), CadencePolicy)
	case FieldContextPolicy:
		return b.ByID("context-policies/"+session.Name(), ContextPolicy)
	default:
		return nil
	}
}

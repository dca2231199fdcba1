package bundle

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// The Wisk types that rules name.
const (
	LoopRun         = "LoopRun"
	RunSpec         = "RunSpec"
	RunGoal         = "RunGoal"
	RunCheck        = "RunCheck"
	RunEvidence     = "RunEvidence"
	RunOutcome      = "RunOutcome"
	RunSkillUse     = "RunSkillUse"
	Handoff         = "Handoff"
	Experience      = "Experience"
	WikiEntry       = "WikiEntry"
	AgentSkill      = "AgentSkill"
	SkillProposal   = "SkillProposal"
	SkillEvaluation = "SkillEvaluation"
	SessionType     = "SessionType"
)

// Origin says where a record is known from.
type Origin uint8

// The values of Origin.
const (
	// Tracked records are the files under check. The others only answer references.
	Tracked Origin = iota
	Installed
	Catalogued
	// Pruned records were deleted with `wisk-lint allow`.
	Pruned
)

// Record is one Markdown file of a bundle, reduced to its Facts. It never changes, so the sides of a change share it.
type Record struct {
	Facts
	Path string
	// Hash is the file's git object id; "" where nothing is compared or cached.
	Hash string
	Type string
	// ID is the canonical id: the id field, or else the path in the bundle without its extension.
	ID     string
	idHash uint64
	// Definition is the schema of a Wisk type in a Wisk bundle, else nil.
	Definition *assets.Schema
	Origin     Origin
	// Unreadable records have no trustworthy fields. References to them resolve, and nothing else is concluded.
	Unreadable bool
	// HasID is false if ID comes from the path.
	HasID bool
	// IsWiskOnly marks a record that only Wisk defines.
	IsWiskOnly bool
	// HasBodyFacts is false if there are no links, anchors, suppressions or the like to look for.
	HasBodyFacts bool
}

// NewRecord unpacks the facts of a file.
func NewRecord(c *Context, file source.Entry, facts Facts) Record {
	r := Record{Facts: facts, Path: file.Path, Hash: file.Hash}
	for fact := range facts.All() {
		if fact.Key[0] != '#' {
			break // the fields come last
		}
		switch (Field{fact.Key}) {
		case factType:
			r.Type = fact.Text
		case factID:
			r.ID, r.HasID = fact.Text, true
		case factUnreadable:
			r.Unreadable = true
		case factWisk:
			r.IsWiskOnly = true
		case factFaulty, factGuessedStatus, factMisspelled, factSnapshotDigest, factHeadings, FactTitle:
		default:
			r.HasBodyFacts = true
		}
	}
	if !r.HasID {
		r.ID = withoutExtension(source.Relative(file.Path, c.Root))
	}
	r.idHash = hashID(r.ID)
	if c.Wisk {
		r.Definition = assets.Type(r.Type)
	}
	if r.Definition != nil {
		r.Type = r.Definition.Title // the same text, in memory that all the records of the type share
	}
	return r
}

var idSeed = maphash.MakeSeed()

func hashID(id string) uint64 { return maphash.String(idSeed, id) }

// synthesize makes a record that has no file.
func synthesize(c *Context, origin Origin, path, recordType, id string, fields map[string][]string) *Record {
	facts := factWriter(nil).add(factType, recordType).add(factID, id)
	for key, texts := range fields {
		for _, text := range texts {
			facts = facts.add(Field{key}, text)
		}
	}
	record := NewRecord(c, source.Entry{Path: path}, facts.pack())
	record.Origin, record.Unreadable = origin, origin == Pruned
	return &record
}

// IsMarkdown reports whether a path names a Markdown file.
func IsMarkdown(path string) bool {
	extension := path[max(len(path)-len(".md"), 0):]
	return extension == ".md" || strings.EqualFold(extension, ".md")
}

func withoutExtension(path string) string { return path[:len(path)-len(".md")] }

// IsReserved reports whether a path names an index or a log, which are never concepts.
func IsReserved(path string) bool {
	name := source.Base(path)
	return name == "index.md" || name == "log.md"
}

// File returns the record's path.
func (r *Record) File() string { return r.Path }

// Status returns the record's status field.
func (r *Record) Status() string { return r.Text(FieldStatus) }

// StatusIn reports whether the status is one of those given.
func (r *Record) StatusIn(statuses ...string) bool { return slices.Contains(statuses, r.Status()) }

// Time returns a timestamp field.
func (r *Record) Time(field Field) (time.Time, bool) { return schema.ParseTime(r.Text(field)) }

// IsComponent reports whether the record is a part of a run.
func (r *Record) IsComponent() bool { return r.Definition != nil && r.Definition.Traits.Component }

// Name returns the last element of the id, which is enough to tell the parts of one run apart.
func (r *Record) Name() string { return source.Base(r.ID) }

// Identity is the same for a record wherever its file is moved; "" if it has no id.
func (r *Record) Identity() string {
	if !r.HasID {
		return ""
	}
	return r.Type + " " + r.ID
}

var guideNames = []string{"README", "AGENTS", "CLAUDE", "LICENSE", "LICENCE", "CONTRIBUTING", "CHANGELOG"}

// IsGuide reports whether a file is a README or the like, which is written for people and tools, not as a concept.
func IsGuide(path string) bool {
	name, _, _ := strings.Cut(source.Base(path), ".")
	return slices.ContainsFunc(guideNames, func(guide string) bool { return strings.EqualFold(name, guide) })
}

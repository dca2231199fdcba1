package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// refFault is what is wrong with a reference that is not sound. Each has its own rule.
type refFault uint8

const (
	faultUnresolved refFault = iota
	faultLineage
	faultUnknownManaged
	faultNotCanonical
	faultSlug
	faultJoined
	faultProse
)

type faultyRef struct {
	bundle.Reference
	fault refFault
	// meant are the ids that a joined item stands for, as far as they resolve.
	meant []string
}

func (r *faultyRef) finding(message, help string) lint.Finding {
	return lint.Finding{Place: lint.AtFact(r.From, r.Fact), Value: r.Text, Message: message, Help: help}
}

func (r *faultyRef) replaceWith(id string) func(*document.Document) []source.Edit {
	return func(doc *document.Document) []source.Edit {
		if value := lint.AtFact(r.From, r.Fact).Value(doc); value.String() == r.Text {
			return value.Replace(id)
		}
		return nil
	}
}

var faultyRefs = bundle.Derive(func(b *bundle.Bundle) []faultyRef {
	classified := parallel.Map(b.Irregular(), func(ref bundle.Reference) []faultyRef { return classify(b, ref) })
	return slices.Concat(classified...)
})

// eachFaulty visits, on all cores, the references with one of some faults.
func eachFaulty(b *bundle.Bundle, visit func(*faultyRef), faults ...refFault) {
	refs := faultyRefs.Of(b)
	parallel.Each(len(refs), func(i int) {
		defer lint.Blame(refs[i].From.Path)
		if slices.Contains(faults, refs[i].fault) {
			visit(&refs[i])
		}
	})
}

func classify(b *bundle.Bundle, ref bundle.Reference) []faultyRef {
	is := func(fault refFault) []faultyRef { return []faultyRef{{Reference: ref, fault: fault}} }
	switch {
	case ref.Match == assets.MatchLineage:
		return is(faultLineage)
	case ref.Match == assets.MatchExact && ref.Target != nil:
		return is(faultNotCanonical)
	case ref.Form == bundle.BySlug:
		return is(faultSlug)
	case ref.Target == nil && mayBeNewlyManaged(b, ref):
		return is(faultUnknownManaged)
	}
	isProse := strings.ContainsAny(strings.TrimSpace(ref.Text), " \t\n")
	if parts := strings.Split(ref.Text, ","); len(parts) > 1 && ref.Match == assets.MatchLoose {
		joined := faultyRef{Reference: ref, fault: faultJoined}
		var missing []faultyRef
		for _, part := range parts {
			fact := ref.Fact
			if fact.Text = strings.TrimSpace(part); fact.Text == "" {
				continue
			}
			if one := b.Resolve(ref.From, fact); one.Target != nil {
				joined.meant = append(joined.meant, one.Target.ID)
			} else {
				missing = append(missing, faultyRef{Reference: one})
			}
		}
		if missing == nil && joined.meant != nil {
			return []faultyRef{joined}
		}
		isProse = slices.ContainsFunc(missing, func(m faultyRef) bool { return strings.Contains(m.Text, " ") })
		if !isProse && missing != nil {
			return missing
		}
	}
	if isProse && ref.Is(bundle.FieldEvidence) && ref.From.IsComponent() {
		return is(faultProse)
	}
	return is(faultUnresolved)
}

// mayBeNewlyManaged reports whether a reference may name a record that a Wisk newer than the catalogue installs.
func mayBeNewlyManaged(b *bundle.Bundle, ref bundle.Reference) bool {
	if !ref.Managed || len(b.Installed) > 0 || b.Declared.TracksSpecs || b.ByID(ref.Text) != nil {
		return false
	}
	return ref.From.Type != bundle.LoopRun || ref.From.Has(bundle.FieldPinSnapshot)
}

// unresolvedFinding words the complaint about a reference that leads to no record of the right type.
func unresolvedFinding(b *bundle.Bundle, ref *faultyRef) lint.Finding {
	wanted := lint.Choices(ref.To)
	message := fmt.Sprintf("%s names %s, but no %s has that id", ref.Key, quote(ref.Text), wanted)
	finding := ref.finding(message, "correct the id, or restore the record")
	finding.Topic = lint.Topic{Path: b.Root, Name: wanted + " " + ref.Text}
	if other, _ := b.Find(ref.From, ref.Text); other != nil && !slices.Contains(ref.To, other.Type) {
		finding.Message = fmt.Sprintf("%s names %s, whose type is %s, not %s",
			ref.Key, quote(ref.Text), lint.Shorten(other.Type), wanted)
		finding.Help = "give the id of a " + wanted
	} else if other != nil {
		finding.Message = fmt.Sprintf("%s is %s, and Wisk follows no link or relative path there",
			ref.Key, quote(ref.Text))
		finding.Help = "write the id, " + quote(other.ID)
	} else {
		finding.Suggest = func() string {
			if named := withFileName(b, ref); named != nil {
				return "a file name is no id; " + didYouMean(named.ID)
			}
			return nearestIDHelp(b, ref.Text, ref.To)
		}
	}
	return finding
}

// nearestIDHelp is "" if no id is near.
func nearestIDHelp(b *bundle.Bundle, text string, types []string) string {
	if id, found := b.NearestID(text, types); found {
		return didYouMean(id)
	}
	return ""
}

// byFileName holds the records of a type, by their file name without its extension.
var byFileName = bundle.DeriveByKey(func(b *bundle.Bundle, recordType string) map[string]*bundle.Record {
	names := map[string]*bundle.Record{}
	for _, r := range b.OfType(recordType) {
		names[strings.TrimSuffix(source.Base(r.Path), ".md")] = r
	}
	return names
})

func withFileName(b *bundle.Bundle, ref *faultyRef) *bundle.Record {
	for _, recordType := range ref.To {
		if r := byFileName.Of(b, recordType)[strings.TrimSuffix(ref.Text, ".md")]; r != nil {
			return r
		}
	}
	return nil
}

var _ = register(lint.Rule{
	ID: "ref/duplicate-id", Severity: lint.Error, MarksField: true,
	Summary: "Two records of one type have the same id.",
	Reason:  "Wisk silently takes the first in path order, so the other can never be referred to.",
	OnWisk: func(p *lint.BundlePass) {
		for later, first := range p.Duplicates() {
			p.Report(lint.Finding{
				Place:   lint.AtKey(later, "id"),
				Message: fmt.Sprintf("another %s has the id %s", lint.Shorten(later.Type), quote(later.ID)),
				Help:    "give one of them another id, or delete the copy",
				Related: []lint.Related{{Place: lint.AtKey(first, "id"), Message: "the one that Wisk uses"}},
			})
		}
	},
})

var _ = register(lint.Rule{
	ID: "ref/unresolved", Severity: lint.Error, Folds: "also named here", MarksField: true,
	Summary: "A reference names no record, or one of the wrong type.",
	Reason: "Wisk stores most references unchecked, and stops with an error at the others. " +
		"A missing record is reported once, with its other referrers as related places.",
	OnWisk: func(p *lint.BundlePass) {
		eachFaulty(p.Bundle, func(ref *faultyRef) { p.Report(unresolvedFinding(p.Bundle, ref)) }, faultUnresolved)
	},
})

var _ = register(lint.Rule{
	ID: "ref/unknown-managed", Severity: lint.Warning, Folds: "also named here", MarksField: true,
	Summary: "A pinned run or a Handoff names a RunSpec, a version of one, or a SessionType that is neither tracked " +
		"nor in the catalogue of managed records.",
	Reason: "A clone lacks the files that `wisk init` installs, and a newer Wisk may have added this one. " +
		"With those files installed, an unknown id is `ref/unresolved`.",
	OnWisk: func(p *lint.BundlePass) {
		const help = "if a newer Wisk installs it, run `wisk init` or upgrade wisk-lint; otherwise correct it"
		eachFaulty(p.Bundle, func(ref *faultyRef) {
			finding := unresolvedFinding(p.Bundle, ref)
			finding.Message = fmt.Sprintf("%s names %s, which is neither tracked nor a managed %s of a known Wisk",
				ref.Key, quote(ref.Text), ref.To[0])
			finding.Help = help
			p.Report(finding)
		}, faultUnknownManaged)
		eachPinnedSpec(p.Bundle, func(spec *bundle.Record, pin *bundle.PinnedSpec, runs []*bundle.Run) {
			isPinned := func(release *bundle.Record) bool { return release.Text(bundle.FieldVersion) == pin.Version }
			if spec.Origin == bundle.Tracked || slices.ContainsFunc(p.Releases(spec), isPinned) {
				return
			}
			for _, run := range runs {
				p.Report(lint.Finding{
					Place: lint.At(run.Record, bundle.FieldPinVersion),
					Value: pin.Version,
					Topic: lint.Topic{Path: p.Root, Name: spec.ID + " " + pin.Version},
					Help:  help,
					Message: fmt.Sprintf("no known Wisk has version %s of %s, so this pin cannot be compared with it",
						quote(pin.Version), quote(spec.ID)),
				})
			}
		})
	},
})

var _ = register(lint.Rule{
	ID: "ref/not-canonical", Severity: lint.Error, MarksField: true,
	Summary: "`run`, or a Handoff's `created_by_run`, `goals` or `target_session_type`, gives a path, a link or a " +
		"bare slug in place of the id.",
	Reason: "Wisk matches these fields by exact id, so it does not see that the records belong together.",
	Fix:    "Writes the id.",
	OnWisk: func(p *lint.BundlePass) {
		eachFaulty(p.Bundle, func(ref *faultyRef) {
			message := fmt.Sprintf("%s is %s, but Wisk matches it only by exact id", ref.Key, quote(ref.Text))
			finding := ref.finding(message, "write "+quote(ref.Target.ID))
			finding.Fix = ref.replaceWith(ref.Target.ID)
			p.Report(finding)
		}, faultNotCanonical)
	},
})

var _ = register(lint.Rule{
	ID: "ref/shorthand", Severity: lint.Warning, MarksField: true,
	Summary: "A reference is a bare slug, or several ids joined by commas; or a component's `evidence` is prose.",
	Reason:  "Wisk stores what it is given. A reader can guess what is meant, but no tool can follow it.",
	Fix:     "Writes the full id, and splits a joined item of a list.",
	OnWisk: func(p *lint.BundlePass) {
		eachFaulty(p.Bundle, func(ref *faultyRef) {
			var finding lint.Finding
			switch ref.fault {
			case faultSlug:
				message := fmt.Sprintf("%s gives only the slug %s", ref.Key, quote(ref.Text))
				finding = ref.finding(message, "write the full id, "+quote(ref.Target.ID))
				finding.Fix = ref.replaceWith(ref.Target.ID)
			case faultJoined:
				count := lint.Count(len(ref.meant), "id")
				message := fmt.Sprintf("%s joins %s with commas in one item: %s", ref.Key, count, quote(ref.Text))
				finding = ref.finding(message, "give each id its own item")
				finding.Fix = ref.split
				if !ref.From.Definition.Properties[ref.Key].IsList() {
					finding.Help = "this field takes one id; keep the one that matters"
				}
			default:
				message := "evidence is prose, not the id of a RunEvidence: " + quote(ref.Text)
				finding = ref.finding(message, "record it as a RunEvidence, and give that id here")
			}
			p.Report(finding)
		}, faultSlug, faultJoined, faultProse)
	},
})

func (r *faultyRef) split(doc *document.Document) []source.Edit {
	first := r.replaceWith(r.meant[0])(doc)
	if len(r.meant) == 1 {
		return first
	}
	if first == nil || r.Item == bundle.Whole {
		return nil
	}
	if rest := doc.InsertAfter(doc.Front.Get(r.Key), r.Item, r.meant[1:]); rest != nil {
		return append(first, rest...)
	}
	return nil
}

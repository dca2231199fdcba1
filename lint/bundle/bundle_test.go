package bundle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
)

const root = ".wisk/knowledge/"

func record(recordType, id string, fields ...string) string {
	return "---\n" + strings.Join(append(fields, "type: "+recordType, "id: "+id), "\n") + "\n---\n"
}

var records = stagetest.Texts{
	root + "closed.md":  record("LoopRun", "runs/closed", "status: closed"),
	root + "open.md":    record("LoopRun", "runs/open", "status: in_progress"),
	root + "goal.md":    record("RunGoal", "run-goals/closed/dates", "run: runs/closed"),
	root + "handoff.md": record("Handoff", "handoffs/next", "created_by_run: runs/closed"),
	root + "note.md":    stagetest.Note("A note."),
}

func graphOf(t *testing.T, texts stagetest.Texts) *bundle.Bundle {
	return stagetest.Load(t, texts, nil).Bundles[0].Bundle
}

func TestEachSpellingOfAReference(t *testing.T) {
	for text, want := range map[string]bundle.Form{
		"runs/closed":            bundle.ByID,
		"closed.md":              bundle.ByPath,
		`"[run](./closed.md)"`:   bundle.ByLink,
		"runs/gone":              bundle.Unresolved,
		"run-goals/closed/dates": bundle.Unresolved, // of another type
	} {
		b := graphOf(t, stagetest.With(records, root+"check.md", record("RunCheck", "check", "run: "+text)))
		reference := b.References(b.ByID("check"))[0]
		stagetest.Equal(t, "form of "+text, reference.Form, want)
		stagetest.Equal(t, text+" finds it", reference.Target == b.ByID("runs/closed"), want != bundle.Unresolved)
		stagetest.Equal(t, text+" is sound", reference.Sound(), want == bundle.ByID)
	}
}

func TestASlugResolvesOnlyWithinItsRun(t *testing.T) {
	for run, want := range map[string]bundle.Form{"runs/closed": bundle.BySlug, "runs/open": bundle.Unresolved} {
		check := record("RunCheck", "check", "run: "+run, "goal: dates")
		irregular := graphOf(t, stagetest.With(records, root+"check.md", check)).Irregular()
		if len(irregular) != 1 || irregular[0].Form != want {
			t.Errorf("in %s: got %+v, want one of form %d", run, irregular, want)
		}
	}
}

func TestARunHasItsComponentsAndHandoffs(t *testing.T) {
	b := graphOf(t, stagetest.With(records, root+"broken.md", record("RunCheck", "check", "run: runs/open", `a: "b`)))
	closed, open := b.Runs()[0], b.Runs()[1]
	stagetest.Equal(t, "components", closed.Components, b.OfType(bundle.RunGoal))
	stagetest.Equal(t, "handoffs", closed.Handoffs, b.OfType(bundle.Handoff))
	stagetest.Equal(t, "the closed run's goal is sealed", b.Sealed(b.TrackedAt(root+"goal.md")), true)
	stagetest.Equal(t, "the open run is sealed", b.Sealed(open.Record), false)
	stagetest.Equal(t, "the closed run may have a check", closed.MayHaveUnreadable(bundle.RunCheck), false)
	stagetest.Equal(t, "the open run may have a check", open.MayHaveUnreadable(bundle.RunCheck), true)
}

func TestAChangePairsRecordsWhereverTheyMove(t *testing.T) {
	after := stagetest.Texts{
		root + "closed.md":     records[root+"closed.md"],
		root + "open.md":       records[root+"open.md"] + "Edited.\n",
		root + "renamed.md":    records[root+"goal.md"] + "Edited.\n",
		root + "moved/note.md": stagetest.Note("Edited."),
		root + "added.md":      record("Handoff", "handoffs/other"),
	}
	name := func(r *bundle.Record) string {
		if r == nil {
			return ""
		}
		return strings.TrimPrefix(r.Path, root)
	}
	var pairs []string
	for _, pair := range bundle.NewChange(graphOf(t, records), graphOf(t, after)).Pairs {
		pairs = append(pairs, name(pair.Old)+">"+name(pair.New))
	}
	slices.Sort(pairs)
	want := []string{">added.md", "goal.md>renamed.md", "handoff.md>", "note.md>moved/note.md", "open.md>open.md"}
	stagetest.Equal(t, "pairs", pairs, want)
}

package engine_test

import (
	"errors"
	"maps"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/rules"
)

var texts = stagetest.Texts{"kb/index.md": stagetest.Index, "kb/old.md": stagetest.Note("bad"), "LICENSE": ""}

func check(t *testing.T, request engine.Request) *engine.Outcome {
	t.Helper()
	outcome, err := engine.Check(t.Context(), request)
	stagetest.OK(t, err)
	return outcome
}

func TestAChangeReportsOnlyWhatItCauses(t *testing.T) {
	const both = "kb/new.md word/bad, kb/old.md word/bad"
	sides := stagetest.Change(texts, stagetest.With(texts, "kb/new.md", stagetest.Note("also bad")))
	request := engine.Request{Sides: sides, Rules: lint.Rules{stagetest.Forbid("bad")}, WantWhole: true}
	outcome := check(t, request)
	stagetest.Equal(t, "caused", stagetest.Summary(outcome.Diagnostics), "kb/new.md word/bad")
	stagetest.Equal(t, "whole", stagetest.Summary(outcome.Whole), both)
	request.All = true
	stagetest.Equal(t, "all", stagetest.Summary(check(t, request).Diagnostics), both)
	request.Scope.Paths = []string{"kb/old.md"}
	stagetest.Equal(t, "in scope", stagetest.Summary(check(t, request).Diagnostics), "kb/old.md word/bad")
}

func TestACheckOfNothingIsRefused(t *testing.T) {
	_, err := engine.Check(t.Context(), engine.Request{Sides: stagetest.Whole(stagetest.Texts{"main.go": ""})})
	stagetest.Equal(t, "is refused", errors.Is(err, engine.ErrNothingToCheck), true)
}

func TestExcludingAFileLoosensTheGate(t *testing.T) {
	sides := stagetest.Change(texts, stagetest.With(texts, "kb/.okfignore", "old.md\n"))
	outcome := check(t, engine.Request{Sides: sides, Rules: rules.All()})
	stagetest.Equal(t, "findings", stagetest.Summary(outcome.Diagnostics), "kb/.okfignore history/gate-loosened")
}

func TestFixGoesOnUntilNothingIsLeft(t *testing.T) {
	replace := func(word, replacement string) *lint.Rule {
		rule := stagetest.Forbid(word)
		find := rule.OnFile
		rule.OnFile = func(p *lint.FilePass) {
			find(p)
			if strings.Contains(p.Text, word) {
				finding := &p.Findings[len(p.Findings)-1]
				finding.Fix = lint.Edits([]source.Edit{{Span: *finding.Span, Text: replacement}})
			}
		}
		return rule
	}
	chained := lint.Rules{replace("bad", "poor"), replace("poor", "good")}
	request := engine.Request{Sides: stagetest.Whole(texts), Rules: chained}
	fixes, err := engine.Fix(t.Context(), request)
	stagetest.OK(t, err)
	want := engine.Repair{Before: stagetest.Note("bad"), After: stagetest.Note("good"), Fixed: 2}
	stagetest.Equal(t, "repairs", fixes.Repairs, engine.Repairs{"kb/old.md": want})
}

func TestAFootprintSkipsABundleOnlyIfTheChangeCannotMatter(t *testing.T) {
	require := stagetest.Require("LICENSE")
	var runs atomic.Int64
	counting := &lint.Rule{ID: "test/count", OnBundle: func(*lint.BundlePass) { runs.Add(1) }}
	request := engine.Request{Rules: lint.Rules{require, counting}, Cache: cache.New(t.TempDir(), nil)}
	request.Sides = stagetest.Change(texts, stagetest.With(texts, "README.md", ""))
	check(t, request)
	check(t, request)
	stagetest.Equal(t, "runs in two checks", runs.Load(), 1)

	request.Sides = stagetest.Change(texts, without(texts, "LICENSE"))
	stagetest.Equal(t, "findings", stagetest.Summary(check(t, request).Diagnostics), "kb/index.md test/require")
}

func without(files stagetest.Texts, path string) stagetest.Texts {
	left := maps.Clone(files)
	delete(left, path)
	return left
}

func TestAnAnalysisFromMemoryLeavesAWholeFootprint(t *testing.T) {
	request := engine.Request{Sides: stagetest.Whole(texts), Rules: lint.Rules{stagetest.Require("LICENSE")}}
	request.Memory = check(t, request).Memory
	request.Cache = cache.New(t.TempDir(), nil)
	request.Sides = stagetest.Change(texts, stagetest.With(texts, "README.md", ""))
	check(t, request)

	request.Memory = engine.Memory{}
	request.Sides = stagetest.Change(texts, without(texts, "LICENSE"))
	stagetest.Equal(t, "findings", stagetest.Summary(check(t, request).Diagnostics), "kb/index.md test/require")
}

func TestMemoryDoesNotOutliveTheFolderOfSpecs(t *testing.T) {
	withSpecs := func(folder string) *source.Sides {
		return stagetest.Whole(stagetest.With(texts, config.FileName, "bundles: [{path: kb, specs: "+folder+"}]"))
	}
	earlier := check(t, engine.Request{Sides: withSpecs("first"), Rules: rules.All()})
	request := engine.Request{Sides: withSpecs("second"), Rules: rules.All()}
	want := check(t, request).Result
	request.Memory = earlier.Memory
	stagetest.Equal(t, "result", check(t, request).Result, want)
}

func TestSkippingABundleLeavesItsBaselineEntriesNeeded(t *testing.T) {
	for name, files := range map[string]stagetest.Texts{
		"in the config":    {config.FileName: "schemas: {Unused: unused.json}", "unused.json": "{}"},
		"in a declaration": {"specs/note.md": stagetest.Note(""), "specs/note.schema.sql": "CREATE TABLE ("},
	} {
		maps.Copy(files, texts)
		request := engine.Request{Sides: stagetest.Whole(files), Rules: rules.All()}
		accepted := &baseline.Baseline{}
		accepted.Accept([]*lint.Finding{check(t, request).Findings[0].Finding}, request.Sides.New, load.Scope{}.Covers)
		files[baseline.FileName] = accepted.Encode()

		request.Cache = cache.New(t.TempDir(), nil)
		request.Sides = stagetest.Change(files, stagetest.With(files, "README.md", ""))
		cold := check(t, request).Result
		stagetest.Equal(t, "a finding "+name+", with a warm cache", check(t, request).Result, cold)
	}
}

// onEachFile is a rule that only calls a function.
func onEachFile(call func()) *lint.Rule {
	return &lint.Rule{ID: "test/read", OnFile: func(*lint.FilePass) { call() }}
}

func TestACheckTakesItsRecordsFromThePreload(t *testing.T) {
	var reads atomic.Int64
	sides := stagetest.Change(texts, stagetest.With(texts, "kb/new.md", stagetest.Note("also bad")))
	request := engine.Request{Sides: sides, Rules: lint.Rules{stagetest.Forbid("bad"), onEachFile(func() { reads.Add(1) })}}
	request.Preload = engine.StartPreload(request)
	defer request.Preload.Stop()
	stagetest.Equal(t, "caused", stagetest.Summary(check(t, request).Diagnostics), "kb/new.md word/bad")
	stagetest.Equal(t, "files parsed", reads.Load(), 3)
}

func TestAChangeToCodeDoesNotWaitForThePreload(t *testing.T) {
	wisk := stagetest.Texts{".wisk/knowledge/wiki/a.md": stagetest.Note("fine"), "main.go": ""}
	sides := stagetest.Change(wisk, stagetest.With(wisk, "main.go", "edited"))
	checked := make(chan struct{})
	preload := engine.StartPreload(engine.Request{Sides: sides, Rules: lint.Rules{onEachFile(func() { <-checked })}})
	outcome := check(t, engine.Request{Sides: sides, Preload: preload})
	close(checked)
	preload.Stop()
	stagetest.Equal(t, "files", outcome.Files, 1)
}

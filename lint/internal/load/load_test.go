package load_test

import (
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var twoBundles = stagetest.Texts{
	"one/index.md": stagetest.Index,
	"one/a.md":     stagetest.Note("bad"),
	"one/b.md":     stagetest.Note("fine"),
	"two/index.md": stagetest.Index,
}

func TestLoadLeavesOutWhatIsExcluded(t *testing.T) {
	for path, text := range (stagetest.Texts{".wisk-lint.yaml": "exclude: [one/a.md]", "one/.okfignore": "a.md"}) {
		side := stagetest.Load(t, stagetest.With(twoBundles, path, text), nil)
		if side.Record("one/a.md") != nil || side.Record("one/b.md") == nil {
			t.Errorf("%s should leave out a.md alone", path)
		}
	}
}

func TestLoadSharesUnchangedRecordsWithTheirFindings(t *testing.T) {
	forbid := lint.Rules{stagetest.Forbid("bad")}
	before := stagetest.Load(t, twoBundles, forbid)
	after := stagetest.Load(t, stagetest.With(twoBundles, "one/b.md", stagetest.Note("bad too")), forbid, before)
	stagetest.Equal(t, "a.md is shared", after.Record("one/a.md") == before.Record("one/a.md"), true)
	stagetest.Equal(t, "files with findings", len(after.Bundle("one").Own), 2)

	declared := stagetest.Load(t, stagetest.With(twoBundles, "specs/note.md", stagetest.Note("")), forbid, before)
	stagetest.Equal(t, "shared under other specs", declared.Record("one/a.md") == before.Record("one/a.md"), false)
}

func TestOneRecordOfWisksMakesAWiskBundle(t *testing.T) {
	side := stagetest.Load(t, stagetest.With(twoBundles, "one/z.md", "---\ntype: LoopRun\nid: runs/z\n---\n"), nil)
	stagetest.Equal(t, "kinds", []bool{side.Bundle("one").Wisk, side.Bundle("two").Wisk}, []bool{true, false})
}

func TestSurveyFallsBackOnTheDefaults(t *testing.T) {
	files := source.InMemory(stagetest.With(twoBundles, ".wisk-lint.yaml", "bundels: []"))
	layout := load.Survey(files, load.Scope{}, nil)
	stagetest.Equal(t, "has a fault", layout.Fault != nil, true)
	stagetest.Equal(t, "roots", layout.Roots, []string{"one", "two"})
}

func TestReach(t *testing.T) {
	texts := stagetest.With(twoBundles, "main.go", "")
	texts[".wisk-lint.yaml"] = "bundles: [{path: one, kind: okf}, {path: two, kind: okf}]\n"
	for path, want := range map[string]int{"main.go": 2, "new.go": 0, "one/a.md": 0, ".wisk-lint.yaml": 0} {
		sides := stagetest.Change(texts, stagetest.With(texts, path, texts[path]+"# edited\n"))
		loader := stagetest.Loader(sides, nil)
		now := load.Survey(sides.New, load.Scope{}, nil)
		reach, err := loader.Reach(now, load.Survey(sides.Old[0], load.Scope{}, nil), loader.Plans(now, nil), true)
		stagetest.OK(t, err)
		stagetest.Equal(t, "bundles skipped without a cache after writing "+path, len(reach.Unaffected), want)
	}
}

func TestOfSeveralCrashesTheFirstFilesIsReported(t *testing.T) {
	crashing := lint.Rules{{ID: "test/crash", OnFile: func(p *lint.FilePass) {
		if p.Path == "one/a.md" {
			time.Sleep(20 * time.Millisecond) // lets a later file crash first
		}
		panic("boom")
	}}}
	loader := stagetest.Loader(stagetest.Whole(twoBundles), crashing)
	layout := load.Survey(loader.Sides.New, load.Scope{}, crashing)
	_, err := loader.Load(t.Context(), layout, loader.Plans(layout, nil))
	stagetest.Equal[error](t, "error", err, &lint.Crash{Rule: "test/crash", Path: "one/a.md", Cause: "boom"})
}

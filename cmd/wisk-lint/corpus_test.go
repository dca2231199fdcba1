package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func realConsumer(t *testing.T) *linttest.Dir {
	d := linttest.NewRepository(t)
	d.Copy(filepath.Join(linttest.Corpus(t), "causaganha", ".wisk"), ".wisk")
	d.Commit()
	return d
}

func TestRealConsumerHasItsKnownFaults(t *testing.T) {
	t.Parallel()
	counts := map[string]int{}
	for _, f := range realConsumer(t).Check() {
		counts[f.Rule]++
	}
	// The 15 references that match no id exactly, and the wiki, whose sources are outside the sample or not cited at all.
	if want := map[string]int{"ref/shorthand": 8, "ref/unresolved": 7, "lineage/broken-citation": 4, "lineage/ungrounded": 1}; !reflect.DeepEqual(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}

func TestTamperingWithRealRecords(t *testing.T) {
	t.Parallel()
	const (
		runs    = ".wisk/knowledge/experiences/runs/"
		run     = runs + "20260907T192551Z-do-the-best-useful-work-available-in-this-reposi.md"
		part    = runs + "20260907t192551z-do-the-best-useful-work-availab-"
		handoff = ".wisk/knowledge/experiences/handoffs/handoff-pr-1289-awaiting-ci.md"
	)
	d := realConsumer(t)
	for file := range strings.SplitSeq(d.Git("ls-files"), "\n") {
		if !strings.Contains(file, "192551") && !strings.Contains(file, "193742") && file != handoff {
			d.Remove(file)
		}
	}
	d.Commit()
	d.Expect(0, "--fail-on note", "Checked 18 files")
	for _, c := range []struct {
		rule, path string
		line       int
		edit       func()
	}{
		{"history/pin-changed", run, 10, func() { d.Replace(run, "verification", "verificatiom") }},
		{"goal/not-handed-off", part + "goal-goal-fix-circuit-breaker-is-open.md", 7, func() { d.Set(handoff, "goals: []") }},
		{"handoff/missing", part + "outcome-outcome-final.md", 6, func() { d.Git("rm", "--quiet", handoff) }},
	} {
		c.edit()
		for _, mode := range []string{"--staged", "--base HEAD"} {
			d.Stage().Expect(1, mode, fmt.Sprintf("%s:%d:", c.path, c.line), "error["+c.rule+"]")
			d.Expect(1, mode+" --format github", fmt.Sprintf("::error file=%s,line=%d,", c.path, c.line), "title="+c.rule)
			mustBeSARIF(d, d.Expect(1, mode+" --format sarif", `"ruleId": "`+c.rule, c.path).Stdout)
		}
		d.Git("reset", "--quiet", "--hard")
	}
	d.Replace(run, "verification", "verificatiom").Want("pin/digest")
}

func TestRealOKFBundlesPass(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t).Sub(filepath.Join(linttest.Corpus(t), "okf"))
	for _, bundle := range []string{"acme_retail", "ga4", "."} {
		d.Expect(0, "--fail-on warning "+bundle)
	}
}

func TestFrontmatterVectors(t *testing.T) {
	t.Parallel()
	var vectors []struct {
		Source, Body string
		Frontmatter  any
	}
	data, err := os.ReadFile(filepath.Join(linttest.Corpus(t), "okf-parser-vectors", "frontmatter.json"))
	if err != nil || json.Unmarshal(data, &vectors) != nil || len(vectors) == 0 {
		t.Fatal("cannot read the vectors", err)
	}
	for vector := range slices.Values(vectors) {
		if doc := document.Parse(vector.Source); !reflect.DeepEqual(doc.Front.Data(), vector.Frontmatter) || doc.Body() != vector.Body {
			t.Errorf("%q: got %v and %q", vector.Source, doc.Front.Data(), doc.Body())
		}
	}
}

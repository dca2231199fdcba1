package main_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

var damagesOfEachKind = flag.Int("damages", 3, "how many damages of each kind to compare with `wisk check`, in each release")

// writtenRecord is a file that Wisk wrote: one JSON value on each line.
type writtenRecord struct {
	path   string
	fields map[string]any
}

func (r writtenRecord) text(key string) string {
	text, _ := r.fields[key].(string)
	return text
}

func writtenRecords(d *linttest.Dir) (records []writtenRecord) {
	paths, err := filepath.Glob(d.Join(consumerBundle + "/experiences/*/*.md"))
	d.OK(err)
	for _, path := range paths {
		r := writtenRecord{filepath.ToSlash(strings.TrimPrefix(path, d.Path+string(filepath.Separator))), map[string]any{}}
		for line := range strings.Lines(d.Read(path)) {
			var value any
			if key, encoded, _ := strings.Cut(line, ": "); json.Unmarshal([]byte(encoded), &value) == nil {
				r.fields[key] = value
			}
		}
		if r.text("type") != "Experience" {
			records = append(records, r)
		}
	}
	return records
}

func jsonField(key string, value any) string {
	encoded, _ := json.Marshal(value) // plain data
	return key + ": " + string(encoded)
}

// recordDamage is one fault in one record. Extra lists the rules that may report what `wisk check` does not look at.
type recordDamage struct {
	kind, detail, extra string
	record              writtenRecord
	apply               func(*linttest.Dir)
}

func damagesTo(r writtenRecord, runs []string) (all []recordDamage) {
	add := func(kind, detail, extra string, apply func(*linttest.Dir)) {
		all = append(all, recordDamage{kind, detail, extra, r, apply})
	}
	set := func(kind, extra, key string, values ...any) {
		for _, value := range values {
			if r.fields[key] != nil && fmt.Sprint(r.fields[key]) != fmt.Sprint(value) {
				add(kind, jsonField(key, value), extra, func(d *linttest.Dir) { d.Set(r.path, jsonField(key, value)) })
			}
		}
	}
	edit := func(kind, extra, old, replacement string) {
		add(kind, fmt.Sprintf("%q", replacement), extra, func(d *linttest.Dir) { d.Replace(r.path, old, replacement) })
	}
	recordType, id := r.text("type"), r.text("id")
	add("deleted", "", "ref/unresolved run/unverified", func(d *linttest.Dir) { d.Remove(r.path) })
	add("copied", "", "ref/duplicate-id", func(d *linttest.Dir) { d.Write(r.path+"-copy.md", d.Read(r.path)) })
	add("moved", "", "", func(d *linttest.Dir) { d.Move(r.path, consumerBundle+"/local/old/moved.md") })
	add("resaved", "", "", func(d *linttest.Dir) { d.Write(r.path, "\ufeff"+strings.ReplaceAll(d.Read(r.path), "\n", "\r\n")) })
	for _, broken := range []string{"\nnote: a: b\nid:", "\n<<<<<<< HEAD\nid:", "\nid: \"twice\"\nid:", "\nnote: \"\xff\"\nid:"} {
		edit("unreadable", "okf/frontmatter", "\nid:", broken)
	}
	set("type", "okf/type schema/unknown-type", "type", "", strings.ToLower(recordType), recordType+"s")
	set("id", "ref/unresolved ref/run-list ref/not-canonical", "id", id+"-2")
	for _, key := range slices.Sorted(maps.Keys(r.fields)) {
		const lost = "okf/type schema/required pin/incomplete ref/run-list"
		add("field dropped", key, lost, func(d *linttest.Dir) { d.Set(r.path, "-"+key) })
		set("field blank", lost+" schema/value", key, "", nil)
		set("field shape", "okf/type schema/value pin/snapshot", key, []any{r.fields[key]}, map[string]string{"a": "b"})
		edit("field misspelled", lost+" schema/misspelled-field", "\n"+key+":", "\n"+strings.ToUpper(key[:1])+key[1:]+":")
	}
	set("kind", "run/unverified", "kind", "other", strings.ToUpper(r.text("kind")), r.text("kind")+" ")
	for _, key := range []string{"run", "created_by_run"} {
		set("owner spelling", "ref/unresolved ref/not-canonical", key, "runs/none", "experiences/"+r.text(key), r.text(key)+" ", strings.ToLower(r.text(key)))
		for _, run := range runs {
			set("owner", "ref/cross-run ref/run-list run/outcome run/unverified handoff/foreign-goal handoff/lifecycle", key, run)
		}
	}
	switch recordType {
	case "RunGoal":
		set("goal status", "schema/value", "status", "planned", "active", "advanced", "carried_forward", "achieved", "done", "Achieved")
	case "RunCheck":
		set("check status", "schema/value run/unverified", "status", "fail", "inconclusive", "passed")
		set("check time", "schema/value", "observed_at", "2020-01-01T00:00:00Z", "2026-01-05 09:00", "yesterday")
		if r.text("kind") == "handoff-disposition" {
			set("disposition", "", "result", "fine", "accepted, ok", "accepted.", "Accepted - ok", " REJECTED\n", ": accepted", "accepted\u001fok")
			set("disposition", "", "evidence", "", " ")
		}
	case "RunOutcome":
		set("result state", "", "result_state", "shipped", "Partial", "blocked", "success", "success ")
		set("work status", "schema/value", "work_status", "partial", "complete", "done")
	case "Handoff":
		goal := r.fields["goals"].([]any)[0].(string)
		set("handoff goals", "schema/value ref/unresolved ref/not-canonical", "goals", []string{}, goal, []string{goal + "x"}, []string{filepath.Base(goal)}, []string{goal + " "})
		set("handoff status", "schema/value handoff/lifecycle", "status", "active", "closed")
	case "LoopRun":
		const snapshot = "run_spec_snapshot"
		set("run status", "schema/value run/outcome", "status", "in_progress", "done")
		set("pin", "", "run_spec_digest", "sha256:"+strings.Repeat("0", 64), strings.ToUpper(r.text("run_spec_digest")), r.text("run_spec_digest")+" ")
		set("pin", "", "run_spec_version", "9.0.0", r.text("run_spec_version")+" ")
		set("pin", "", snapshot, r.text(snapshot)+" ", strings.Replace(r.text(snapshot), "verification", "none", 1))
		set("run spec", "ref/unresolved ref/unknown-managed", "run_spec", "run-specs/wiki", "run-specs/none", "system/canonical/run-specs/experience")
		set("resumed", "ref/unresolved", "resumed_handoff", "handoffs/none", "experiences/handoffs/zones.md", "zones")
		forge := func(text string) {
			add("forged pin", text[:min(len(text), 200)], "pin/drift", func(d *linttest.Dir) {
				d.Set(r.path, jsonField(snapshot, text), jsonField("run_spec_digest", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))))
			})
		}
		forge("[]")
		forge("{")
		for _, change := range []string{
			`"required_check_kinds":[]`, `"required_check_kinds":["audit"]`, `"required_goal_kinds":null`, `"required_reading_kinds":"wiki"`, `"required_evidence_kinds":[1]`,
			`"allowed_result_states":["blocked"]`, `"allowed_result_states":[]`, `"allowed_result_states":null`, `"version":"2"`, `"id":"run-specs/wiki"`, `"id":""`,
		} {
			forge(strings.TrimSuffix(r.text(snapshot), "}") + "," + change + "}") // the last of two equal keys counts
			all[len(all)-1].detail = change
		}
	}
	return all
}

func damagesAroundRuns() (all []recordDamage) {
	const spec = consumerBundle + "/local/reviewed.md"
	add := func(kind, path, detail, extra string, apply func(*linttest.Dir)) {
		all = append(all, recordDamage{kind, detail, extra, writtenRecord{path: path}, apply})
	}
	add("local RunSpec", spec, "deleted", "ref/unresolved", func(d *linttest.Dir) { d.Remove(spec) })
	for _, field := range []string{"id: run-specs/renamed", "parent_spec: run-specs/none", "parent_spec: run-specs/reviewed", "version: 1.9", "version: 2", "required_goal_kinds: [audit]", "required_goal_kinds: ~"} {
		add("local RunSpec", spec, field, "ref/unresolved ref/cycle pin/drift schema/value", func(d *linttest.Dir) { d.Set(spec, field) })
	}
	for _, file := range [][2]string{{"README", "# Notes\n"}, {"index", "---\ntitle: Notes\n---\n"}, {"notes", "---\ntype: wikientry\n---\n"}} {
		path, text := consumerBundle+"/wiki/"+file[0]+".md", file[1]
		add("stray file", path, text, "okf/frontmatter okf/index schema/unknown-type", func(d *linttest.Dir) { d.Write(path, text) })
	}
	return all
}

// counterparts maps each rule that mirrors `wisk check` to the starts of the requirement labels that it stands for.
var counterparts = map[string][]string{
	"run/requirement":     {"reading:", "goal:", "evidence:", "check:"},
	"run/check-failed":    {"check:"},
	"run/outcome":         {"outcome"},
	"run/result-state":    {"outcome:result_state"},
	"goal/none":           {"goal:terminal"},
	"goal/unresolved":     {"goal-state:"},
	"goal/not-handed-off": {"handoff:"},
	"handoff/missing":     {"handoff"},
	"handoff/resume":      {"check:handoff-", "crash: IndexError"},
	"pin/incomplete":      {"run-spec-snapshot"},
	"pin/digest":          {"run-spec-snapshot"},
	"pin/snapshot":        {"run-spec-snapshot", "crash", "reading:"},
	"pin/version":         {"run-spec-snapshot"},
	"pin/identity":        {"run-spec-snapshot", "crash"},
}

func standsFor(f linttest.Finding, label string) bool {
	return slices.ContainsFunc(counterparts[f.Rule], func(start string) bool { return strings.HasPrefix(label, start) })
}

// namesCause reports whether a finding is about a record that cannot be read or reached. It is then the one finding, whatever follows from it.
func namesCause(f linttest.Finding) bool {
	family, _, _ := strings.Cut(f.Rule, "/")
	return f.Severity == "error" && slices.Contains([]string{"okf", "schema", "ref"}, family)
}

func (w *realWisk) unsatisfied(d *linttest.Dir, runs []string) (labels []string) {
	for _, run := range runs {
		reply := w.try(d, "check", run)
		switch {
		case reply.Error != "":
			labels = append(labels, "crash: "+reply.Error)
		case !reply.Structural.Conformant:
			labels = append(labels, "structure")
		}
		for _, item := range reply.Unsatisfied {
			labels = append(labels, item.Requirement)
		}
	}
	return labels
}

func TestDamageIsReportedAsRealWiskDoes(t *testing.T) {
	for seed, release := range wiskReleases {
		t.Run(release, func(t *testing.T) {
			l := newWiskLife(t, startWisk(t, release))
			first, second := l.handOver("Plain text")
			runs := []string{first, second}
			var damages []recordDamage
			for _, r := range writtenRecords(l.Dir) {
				damages = append(damages, damagesTo(r, runs)...)
			}
			damages = append(damages, damagesAroundRuns()...)
			rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(damages), func(i, j int) { damages[i], damages[j] = damages[j], damages[i] })
			taken, verdicts := map[string]int{}, map[string]int{}
			for _, damage := range damages {
				if taken[damage.kind]++; taken[damage.kind] > *damagesOfEachKind {
					continue
				}
				damage.apply(l.Dir)
				labels, findings := l.wisk.unsatisfied(l.Dir, runs), l.Check()
				complain := func(what string) {
					t.Errorf("%s (%s %s): %s\nwisk: %q\nwisk-lint: %v", filepath.Base(damage.record.path), damage.kind, damage.detail, what, labels, findings)
				}
				withoutManagedFiles(l.Dir, func() {
					// A fresh clone cannot tell a missing RunSpec from one that a newer Wisk manages.
					bare := l.Check()
					want := strings.Replace(findings.Rules(), "pin/identity ref/unresolved", "pin/identity", 1)
					if strings.ReplaceAll(bare.Rules(), "unknown-managed", "unresolved") != want {
						complain("without the managed files: " + bare.Rules())
					}
				})
				for _, label := range labels {
					if !slices.ContainsFunc(findings, func(f linttest.Finding) bool { return standsFor(f, label) || namesCause(f) }) {
						complain("nothing reports " + label)
					}
				}
				for _, f := range findings {
					if !slices.Contains(strings.Fields(damage.extra), f.Rule) && !slices.ContainsFunc(labels, func(label string) bool { return standsFor(f, label) }) {
						complain(f.Rule + " is not called for")
					}
				}
				verdicts[fmt.Sprintf("wisk objects: %t, wisk-lint objects: %t", labels != nil, len(findings) > 0)]++
				l.Git("checkout", "--quiet", ".")
				l.Git("clean", "--quiet", "--force", "-d")
			}
			t.Logf("wisk %s: %d kinds, drawn from %d damages: %v", release, len(taken), len(damages), verdicts)
		})
	}
}

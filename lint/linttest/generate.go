package linttest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// Knowledge is where a Generator writes.
const Knowledge = ".wisk/knowledge"

// Generator writes a consumer's bundle the way Wisk 0.3 does: one flat folder of pinned runs and their components,
// with non-ASCII text and escapes. The records of each type are as long as a real consumer's.
type Generator struct {
	*Dir
	// HandoffEvery is how often a run leaves a Handoff, which the next one resumes.
	HandoffEvery int
	// Slugs makes components cite each other by bare slug, which is a fixable finding.
	Slugs bool
	// Paths are the files written so far.
	Paths []string

	random *rand.Rand
	runs   int
	// pending finishes the last run's Handoff, once it is known which run continues it.
	pending func(continuedBy string, at time.Time) (id string)
}

// NewGenerator returns a generator whose output depends only on the seed.
func NewGenerator(d *Dir, seed uint64) *Generator {
	return &Generator{Dir: d, HandoffEvery: 4, random: Random(seed)}
}

// Random returns a source of numbers that depend only on the seed.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

var vocabulary = strings.Fields(`
	the importer reads each order and checks its date against origin/main before a merge;
	tests pass after one retry, so nothing else changed:
	verificação concluída não há regressão já está São → ✓ 日付
	"quoted" C:\temp PR #1289 (green) 9/9 src/app.py`)

func (g *Generator) prose(least, most int) string {
	var text strings.Builder
	for length := least + g.random.IntN(most-least); text.Len() < length; {
		text.WriteString(vocabulary[g.random.IntN(len(vocabulary))] + " ")
	}
	return strings.TrimSpace(text.String())
}

func toJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only strings, lists and maps
	return strings.TrimSpace(text.String())
}

// record writes a file from alternating keys and values.
func (g *Generator) record(path, body string, fields ...any) {
	text := "---\n"
	for pair := range slices.Chunk(fields, 2) {
		value := toJSON(pair[1])
		if _, isList := pair[1].([]string); isList {
			value = strings.ReplaceAll(value, `","`, `", "`)
		}
		text += fmt.Sprintf("%s: %s\n", pair[0], value)
	}
	g.Write(Knowledge+"/"+path, text+"---\n\n"+body+"\n")
}

func (g *Generator) add(path, body string, fields ...any) {
	g.Paths = append(g.Paths, Knowledge+"/"+path)
	g.record(path, body, fields...)
}

var pinnedSpec = toJSON(map[string]any{
	"type":                    "RunSpec",
	"id":                      "run-specs/experience",
	"title":                   "Experience run",
	"version":                 "1.0.0",
	"status":                  "experimental",
	"required_reading_kinds":  []string{"active-handoffs", "active-skills"},
	"required_goal_kinds":     []string{"task-advance"},
	"required_evidence_kinds": []string{"execution"},
	"required_check_kinds":    []string{"verification"},
	"allowed_result_states":   []string{"success", "partial", "blocked", "no-useful-change"},
	"completion_notes": "Work on what is useful, check what came of it, " +
		"and write down truthfully what happened and which version of which skill was followed.",
})

func digestOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// Records adds runs until there are at least that many files.
func (g *Generator) Records(count int) *Generator {
	for len(g.Paths) < count {
		g.AddRun()
	}
	return g
}

// AddRun adds one closed run, and returns its id.
func (g *Generator) AddRun() string {
	g.runs++
	at := time.Date(2026, 1, 1, 0, 0, 0, 123456000, time.UTC).Add(time.Duration(g.runs) * 37 * time.Minute)
	name := at.Format("20060102T150405Z") + "-do-the-best-useful-work-available-in-this-reposi"
	id, slug := "runs/"+name, bundle.Slug(name)
	lists := map[string][]string{}
	part := func(recordType, prefix, label, own string, fields ...any) string {
		partID := prefix + "/" + slug + "/" + own
		lists[label] = append(lists[label], partID)
		path := "experiences/runs/" + slug + "-" + label + "-" + own + ".md"
		header := []any{"type", recordType, "id", partID, "run", id}
		g.add(path, "# "+recordType, append(header, fields...)...)
		if g.Slugs {
			return own
		}
		return partID
	}
	check := func(kind, result string, fields ...any) string {
		procedure := g.prose(60, 200)
		own := []any{"kind", kind, "procedure", procedure, "result", result + g.prose(100, 750), "status", "pass"}
		return part("RunCheck", "run-checks", "check", "check-"+kind, append(own, fields...)...)
	}
	var resumed []any
	if g.pending != nil {
		resumed, g.pending = []any{"resumed_handoff", g.pending(id, at)}, nil
		check("handoff-environment", "")
		check("handoff-disposition", "accepted: ")
	}
	goalStatus, workStatus := "achieved", "complete"
	if g.runs%g.HandoffEvery == 0 {
		goalStatus, workStatus = "carried_forward", "partial"
	}
	for _, kind := range []string{"active-handoffs", "active-skills"} {
		part("RunReading", "run-readings", "reading", "reading-"+kind,
			"kind", kind, "subject", g.prose(20, 60), "reference", g.prose(20, 60), "finding", g.prose(100, 600))
	}
	goal := part("RunGoal", "run-goals", "goal", "goal-advance-the-task",
		"kind", "task-advance", "goal", g.prose(80, 250), "rationale", g.prose(400, 1400),
		"success_signal", g.prose(100, 400), "status", goalStatus)
	evidence := part("RunEvidence", "run-evidence", "evidence", "evidence-red-green",
		"kind", "execution", "reference", g.prose(30, 90), "summary", g.prose(250, 950), "goal", goal)
	verification := check("verification", "", "evidence", evidence, "goal", goal)
	part("RunOutcome", "run-outcomes", "outcome", "outcome-final",
		"result_state", "success", "work_status", workStatus,
		"summary", g.prose(800, 2000), "next_move", g.prose(200, 800),
		"goals_advanced", []string{goal}, "evidence", []string{evidence}, "checks", []string{verification})
	fields := []any{
		"checks", lists["check"],
		"decisions", []string{},
		"evidence", lists["evidence"],
		"goals", lists["goal"],
		"id", id,
		"readings", lists["reading"],
		"run_spec", "run-specs/experience",
		"run_spec_digest", digestOf(pinnedSpec),
		"run_spec_snapshot", pinnedSpec,
		"run_spec_version", "1.0.0",
		"session_type", "session-types/standard-experience",
		"status", "closed",
		"task", g.prose(80, 280),
		"timestamp", at.Format(time.RFC3339Nano),
		"title", g.prose(40, 60),
		"type", "LoopRun",
		"outcome", lists["outcome"][0],
	}
	g.add("experiences/runs/"+name+".md", "# Live run", append(fields, resumed...)...)
	if workStatus == "partial" {
		g.addHandoff(id, at, lists["goal"])
	}
	const runsPerWikiEntry = 25
	if g.runs%runsPerWikiEntry == 2 {
		g.addLesson(name)
	}
	return id
}

func (g *Generator) addLesson(runName string) {
	id := fmt.Sprint("wiki/lesson-", g.runs)
	lesson := g.prose(2400, 3800)
	citation := "- `../experiences/runs/" + runName + ".md`: " + g.prose(50, 200)
	g.add(id+".md", "# Lesson\n\n"+lesson+"\n\n"+citation,
		"type", "WikiEntry", "id", id, "title", g.prose(20, 60), "status", "active", "tags", []string{"loop"})
}

func (g *Generator) addHandoff(run string, at time.Time, goals []string) {
	name := fmt.Sprintf("handoff-pr-%d-awaiting-ci", g.runs)
	path := "experiences/handoffs/" + name + ".md"
	fields := []any{
		"type", "Handoff",
		"id", "handoffs/" + name,
		"title", g.prose(30, 80),
		"created_at", at.Add(time.Minute).Format(time.RFC3339Nano),
		"created_by_run", run,
		"state", g.prose(600, 1600),
		"next_action", g.prose(200, 700),
		"references", []string{"PR #1289"},
		"goals", goals,
		"repository_head", strings.Repeat("64ba", 10),
		"repository_branch", "main",
		"repository_dirty", "true",
		"repository_diff_digest", digestOf(name),
	}
	g.add(path, "# Handoff", append(fields, "status", "active")...)
	g.pending = func(continuedBy string, at time.Time) string {
		archived := []any{
			"status", "archived",
			"continued_by_run", continuedBy,
			"archived_at", at.Format(time.RFC3339Nano),
			"resolution", g.prose(80, 300),
		}
		g.record(path, "# Handoff", append(fields, archived...)...)
		return "handoffs/" + name
	}
}

// These are the parts of a document that Prose writes.
const (
	pageStart = `---
type: Reference
title: Page %[1]d
description: >-
  %[2]s
  %[3]s
tags:
  - orders
  - dates
generated:
  by: agent/1.0
  at: 2026-05-28T14:30:00Z
sources:
  - id: manual
    resource: https://example.com/manual/%[1]d
    title: 'The manual'
status: stable
---

# Page %[1]d
`
	pageCode  = "\n```sql\n# a comment\nSELECT day, count(*) FROM orders GROUP BY day\n```\n"
	pageTable = "\n| Column | Type |\n|---|---|\n| `day` | DATE |\n"
)

// Prose writes a plain OKF bundle of documents of about 6 KB, with block-style YAML, headings, code and links.
func (g *Generator) Prose(root string, count int) {
	const perFolder = 200
	path := func(i int) string { return fmt.Sprintf("topic-%d/page-%d.md", i/perFolder, i) }
	anyPath := func() string { return path(g.random.IntN(count)) }
	g.Write(root+"/index.md", "---\nokf_version: \"0.2\"\n---\n# Topics\n")
	for i := range count {
		var text strings.Builder
		fmt.Fprintf(&text, pageStart, i, g.prose(40, 70), g.prose(20, 70))
		for section := range 6 {
			fmt.Fprintf(&text, "\n## Part %d\n\n%s ", section, g.prose(450, 750))
			fmt.Fprintf(&text, "See [a page](/%s) and ", anyPath())
			fmt.Fprintf(&text, "**[its part](../%s#part-%d)**.[^manual]\n", anyPath(), section)
			fmt.Fprintf(&text, "\n- %s\n- `code` %s\n", g.prose(40, 120), g.prose(40, 120))
			if section%3 == 1 {
				text.WriteString(pageCode + pageTable)
			}
		}
		g.Write(root+"/"+path(i), text.String()+"\n[^manual]: The manual\n")
	}
}

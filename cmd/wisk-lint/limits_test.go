package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const (
	noteFront = "---\ntype: Note\n---\n"
	noteSpec  = "---\ntype: ConceptSpecification\ndescription: A note\n---\n\n## Required fields\n\n- `type`\n"
	okfIndex  = "---\nokf_version: \"0.2\"\n---\n# Notes\n"

	forgedSkill = "---\nname: a\ndescription: Reads dates.\n---\n\nIt parses [SRC:src/a.py:L1].\n"
	// treeSchema has two alternatives that both lead back to it.
	treeSchema = `{"anyOf": [{"properties": {"a": {"$ref": "#"}}}, {"properties": {"a": {"$ref": "#"}, "b": true}}]}`
)

// notesBundle returns a repository with a bundle of one Note in kb/, which is not committed yet.
func notesBundle(t testing.TB) *linttest.Dir {
	return linttest.NewRepository(t).Write("kb/index.md", okfIndex).Write("kb/a.md", noteFront)
}

func inUTF16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

// numbered repeats a text, with a running number in place of each "§".
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "§", fmt.Sprint(i)))
	}
	return all.String()
}

func forgedMetadata(commit string) string {
	return `{"name": "a", "skill_type": "single", "spec_version": "1.3", "source_commit": "` + commit + `"}`
}

func TestUnreadableDeclarationsAreAnError(t *testing.T) {
	const table = "CREATE TABLE Note (type VARCHAR);\n"
	for name, file := range map[string]struct{ path, text string }{
		"bad YAML":        {"specs/note.md", strings.Replace(noteSpec, "A note", "A note: short", 1)},
		"Latin-1":         {"specs/note.md", noteSpec + "caf\xe9\n"},
		"UTF-16":          {"specs/note.md", inUTF16(noteSpec)},
		"no first fence":  {"specs/note.md", strings.TrimPrefix(noteSpec, "---\n")},
		"too large":       {"specs/note.md", noteSpec + strings.Repeat("a", 16<<20)},
		"too deep":        {"specs/note.md", noteSpec + strings.Repeat(">", 200)},
		"table in UTF-16": {"specs/note.schema.sql", inUTF16(table)},
		"keys in Latin-1": {"kb/okf.schema.sql", table + "-- caf\xe9\n"},
		"too many keys":   {"kb/okf.schema.sql", strings.Repeat(table, 40_000)},
	} {
		t.Run(name, func(t *testing.T) {
			d := notesBundle(t).Write("specs/note.md", noteSpec)
			base := d.Commit()
			d.Write(file.path, file.text).Stage()
			for _, mode := range [][]string{nil, {"kb"}, {"--staged"}, {"--base", base}} {
				finding := d.Want("schema/declared", mode...)[0]
				if finding.Path != file.path || finding.Severity != "error" {
					t.Errorf("%v: %v", mode, finding)
				}
			}
		})
	}
}

func TestAnUnrelatedSpecsFolderIsLeftAlone(t *testing.T) {
	d := notesBundle(t)
	d.Write("specs/note.md", "---\ntitle: A note: short\n---\n")
	d.Write("specs/guide.md", "# Guide\n\nWrite this:\n\n    type: ConceptSpecification\n\ncaf\xe9\n")
	d.Write("specs/large.md", strings.Repeat("a", 17<<20))
	d.Want("")
}

func TestABodyPastALimitIsOneFinding(t *testing.T) {
	body := "[a](references/gone.md)\n\n" + strings.Repeat("[", 2000) + strings.Repeat("]", 2000)
	notesBundle(t).Write("kb/a.md", noteFront+body).Want("okf/limit")
	linttest.NewRepository(t).Write("skills/a/SKILL.md", "---\nname: a\ndescription: b\n---\n"+body).Want("skill/link")
}

func TestShortRowsOfWideTablesAreBelowTheLimits(t *testing.T) {
	table := strings.Repeat("|a", 60) + "\n" + strings.Repeat("|-", 60) + "\n" + strings.Repeat("a\n", 490) + "\n"
	notesBundle(t).Write("kb/a.md", noteFront+"[a](gone.md)\n\n"+strings.Repeat(table, 800)).Want("link/broken")
}

func TestAnAnchorInAnUnreadableFileIsANote(t *testing.T) {
	d := notesBundle(t).Write("kb/a.md", noteFront+"[a](../guide.md#soil)\n").Write("guide.md", inUTF16("# Soil\n"))
	if finding := d.Want("link/anchor")[0]; finding.Severity != "note" {
		t.Error(finding)
	}
}

func TestAnAnchorIsSuggestedAmongVeryMany(t *testing.T) {
	d := notesBundle(t).Write("kb/a.md", noteFront+numbered(2000, "# Part §\n")+"# Soil\n[a](#soill) [b](#part-7)\n")
	if finding := d.Want("link/anchor")[0]; !strings.Contains(finding.Help, `"#soil"`) {
		t.Error(finding)
	}
}

func TestAMissingSourceCommitIsOneNote(t *testing.T) {
	const commit = "0123456789abcdef"
	d := linttest.NewRepository(t).Write("skills/a/SKILL.md", forgedSkill)
	d.Write("skills/a/metadata.json", forgedMetadata(commit))
	d.Write("skills/a/provenance-map.json", `{"skill_name": "a", "entries": [], "source_commit": "`+commit+`"}`)
	d.Commit()
	finding := d.Want("forge/provenance-drift")[0]
	if finding.Severity != "note" || !strings.Contains(finding.Message, "not checked") {
		t.Error(finding)
	}
}

func TestUnreadableFilesOutsideBundlesDoNotPass(t *testing.T) {
	const schemas = "_bmad/skf/shared/scripts/schemas/"
	tooLarge := strings.Repeat("a", 17<<20)
	for name, c := range map[string]struct{ path, text, rule string }{
		"a cited file":    {"src/a.py", tooLarge, "forge/provenance-drift"},
		"a snippet":       {"skills/a/context-snippet.md", inUTF16("[b v1]\n"), "forge/package"},
		"a reference":     {"skills/a/references/b.md", inUTF16("<!-- [MANUAL:a] -->\n"), "forge/manual-marker"},
		"the settings":    {"_bmad/skf/config.yaml", "a: b: c\n", "forge/package"},
		"a large log":     {"b-envelope.json", tooLarge, "forge/envelope"},
		"a UTF-16 log":    {"b-envelope.json", inUTF16(`{"brief_paths": []}`), "forge/envelope"},
		"a schema":        {schemas + "skf-a-result-envelope.v1.json", "{", "forge/envelope"},
		"a workflow":      {".github/workflows/a.yml", inUTF16("run: wisk-lint\n"), "workflow/syntax"},
		"a huge workflow": {".github/workflows/a.yml", tooLarge, "workflow/syntax"},
	} {
		t.Run(name, func(t *testing.T) {
			d := linttest.NewRepository(t).Write("src/a.py", "a\n").Write("skills/a/SKILL.md", forgedSkill)
			d.Write("skills/a/metadata.json", forgedMetadata(d.Commit()))
			d.Write("forge-data/b/provenance-map.json", `{"skill_name": "b", "entries": []}`)
			d.Write(schemas+"other.json", "{}").Write("a-envelope.json", "{}").Want("")
			d.Write(c.path, c.text).Want(c.rule)
		})
	}
}

func TestALargeEnvelopeIsRefusedOnlyIfItIsSkillForges(t *testing.T) {
	values := "[" + strings.Repeat("0,", 600_000) + "0]"
	d := notesBundle(t)
	d.Write("envelope.json", `{"points": `+values+`}`).Want("")
	d.Write("envelope.json", `{"brief_paths": `+values+`}`).Expect(1, "", "more than 500,000 values")
}

func TestARecursiveSchemaHasALimit(t *testing.T) {
	nested := func(depth int) string {
		return "---\ntype: Note\na: " + strings.Repeat("{a: ", depth) + "b" + strings.Repeat("}", depth) + "\n---\n"
	}
	d := notesBundle(t).Write(configFile, "schemas: {Note: tree.json}\n").Write("tree.json", treeSchema)
	d.Write("kb/a.md", nested(8)).Want("")
	d.Write("kb/a.md", nested(60)).Expect(1, "", "not checked against its schema")

	// Alternatives that differ in their type do not multiply.
	d.Write("tree.json", `{"anyOf": [{"type": "string"}, {"type": "array", "items": {"$ref": "#"}},
		{"type": "object", "additionalProperties": {"$ref": "#"}}]}`).Want("")
}

// dropGoals adds goals that no Handoff lists to the example's first run, and as many Handoffs.
func dropGoals(d *linttest.Dir, count int) {
	goal, handoff := d.Read(firstGoal), d.Read(handoffFile)
	for i := range count {
		name := fmt.Sprint("more-", i)
		d.Write("knowledge/runs/"+name+".md", strings.Replace(goal, "/dates", "/"+name, 1))
		d.Write("knowledge/handoffs/"+name+".md", strings.Replace(handoff, "time-zones", name, 1))
	}
}

func TestADroppedGoalShowsAFewHandoffsAndACount(t *testing.T) {
	d := linttest.Example(t)
	dropGoals(d, 10)
	dropped := 0
	for _, finding := range d.Check() {
		if finding.Rule != "goal/not-handed-off" {
			continue
		}
		dropped++
		if len(finding.Related) != 3 || !strings.Contains(finding.Related[2].Message, "8 more") {
			t.Error(finding)
		}
	}
	if dropped != 10 {
		t.Errorf("%d goals are reported", dropped)
	}
}

func TestEachOfVeryManyChangedFieldsIsReported(t *testing.T) {
	d := linttest.Example(t)
	d.Replace(firstCheck, "---\n", "---\n"+numbered(200, "x§: old§\n")).Commit()
	d.Write(firstCheck, strings.ReplaceAll(d.Read(firstCheck), ": old", ": new")).Stage()
	findings := d.Check("--staged")
	if len(findings) != 200 || findings[150].Line != 152 || !strings.Contains(findings[150].Message, `"old150"`) {
		t.Error(findings)
	}
}

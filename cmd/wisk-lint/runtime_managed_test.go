package main_test

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

func TestAssetsMatchWhatWiskInstalls(t *testing.T) {
	for _, release := range wiskReleases {
		t.Run(release, func(t *testing.T) {
			d := linttest.NewRepository(t)
			d.Must(linttest.Tool(t, "wisk-"+release+"/bin/wisk"), "init")
			compareCatalogue(d.Sub(consumerBundle), release)
			compareTypes(d.Sub(".wisk/specs"), release)

			// Tracked, as in Wisk's own repository, the managed files are checked like any others.
			own := linttest.NewRepository(t)
			own.Copy(d.Join(consumerBundle), "knowledge")
			own.Copy(d.Join(".wisk/specs"), "specs")
			own.Commit()
			for _, f := range own.Check() {
				if !isAboutManagedSkill(f) {
					t.Error(f)
				}
			}
		})
	}
}

// isAboutManagedSkill reports whether a finding says that Wisk's own skill rests on no record, which is so:
// in 0.4 it names an RFC as its source.
func isAboutManagedSkill(f linttest.Finding) bool {
	isUngrounded := f.Rule == "lineage/ungrounded" || f.Rule == "lineage/unresolved"
	return isUngrounded && strings.HasSuffix(f.Path, "adopt-wisk-consumer.md")
}

func compareCatalogue(d *linttest.Dir, release string) {
	catalogued := map[string]assets.ManagedRecord{}
	for _, r := range assets.Catalogue().Records {
		if slices.ContainsFunc(r.Releases, func(start string) bool { return strings.HasPrefix(release, start) }) {
			catalogued[r.Path] = r
		}
	}
	d.OK(fs.WalkDir(os.DirFS(d.Path), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		front, r := document.Parse(d.Read(path)).Front, catalogued[path]
		delete(catalogued, path)
		if front.Get("type").String() != r.Type || front.Get("id").String() != r.ID {
			d.Errorf("%s is %s, but the catalogue has %+v", path, front.Canonical(), r)
			return nil
		}
		for _, key := range assets.Type(r.Type).FieldNames() {
			var installed []string
			for _, item := range front.Get(key).Each() {
				installed = append(installed, item.Text)
			}
			isContract := r.Type == "RunSpec" && (strings.HasPrefix(key, "required_") || slices.Contains([]string{"version", "allowed_result_states", "parent_spec"}, key))
			if (isContract || key == "extends" || key == "run_spec" || r.Fields[key] != nil) && !slices.Equal(installed, r.Fields[key]) {
				d.Errorf("%s has %s %q, but the catalogue has %q", path, key, installed, r.Fields[key])
			}
		}
		return nil
	}))
	if len(catalogued) > 0 {
		d.Errorf("not installed: %v", slices.Sorted(maps.Keys(catalogued)))
	}
}

// Fields that a spec document calls required, though Wisk does without them or inherits them.
var requiredOnlyInProse = []string{
	"ContextPolicy.mode", "LoopRun.timestamp", "LoopRun.started_at", "LoopRun.session_type",
	"SessionType.title", "SessionType.purpose", "SessionType.run_spec",
	"RunSpec.title", "RunSpec.version", "RunSpec.status",
	"RunSpec.required_reading_kinds", "RunSpec.required_goal_kinds", "RunSpec.required_evidence_kinds", "RunSpec.required_check_kinds",
}

func compareTypes(d *linttest.Dir, release string) {
	documents, err := fs.Glob(os.DirFS(d.Path), "*.md")
	d.OK(err)
	for _, path := range documents {
		doc := document.Parse(d.Read(path))
		name := doc.Front.Get("concept_type").String()
		definition := assets.Type(name)
		if definition == nil {
			d.Errorf("%s describes the unknown type %q", path, name)
			continue
		}
		var required []string
		heading := ""
		for line := range strings.Lines(doc.Body()) {
			if strings.HasPrefix(line, "#") {
				heading = line
			}
			item, isField := strings.CutPrefix(line, "- `")
			key, description, _ := strings.Cut(item, "`")
			if isField && strings.HasPrefix(heading, "## Required") && key != "type" && !slices.Contains(requiredOnlyInProse, name+"."+key) {
				required = append(required, key)
			}
			if field := definition.Properties[key]; isField && field != nil && field.Enum != nil {
				for i, choice := range strings.Split(description, "`") {
					if i%2 == 1 && !slices.Contains(field.Enum, strings.Trim(choice, `"`)) {
						d.Errorf("%s.%s may be %s", name, key, choice)
					}
				}
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(required)), slices.Sorted(slices.Values(definition.Required))) {
			d.Errorf("%s requires %q, but its schema %q", name, required, definition.Required)
		}
	}
	tables, err := fs.Glob(os.DirFS(d.Path), "*.schema.sql")
	d.OK(err)
	for _, path := range tables {
		read, unread := sql.Parse(d.Read(path))
		if unread != nil || len(read) != 1 {
			d.Fatalf("%s: %v", path, unread)
		}
		for _, column := range read[0].Columns {
			field := assets.Type(read[0].Name).Properties[column.Name]
			expected := map[string]string{"TIMESTAMPTZ": "a real date", "BOOLEAN": "true or false", "BIGINT": "an integer"}[column.Type.Name]
			if field == nil || slices.Contains(field.Type, "array") != (column.Type.Dimensions > 0) || !strings.HasPrefix(field.Description, expected) {
				d.Errorf("%s has the column %+v, but its schema %+v", path, column, field)
			} else if field.RemovedIn != "" && strings.HasPrefix(release, field.RemovedIn) {
				d.Errorf("%s still has the column %s, which its schema calls removed", path, column.Name)
			}
		}
	}
	d.Logf("%d spec documents, %d tables", len(documents), len(tables))
}

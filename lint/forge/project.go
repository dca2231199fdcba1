package forge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// The names of Skill Forge's files.
const (
	SkillFile      = "SKILL.md"
	MetadataFile   = "metadata.json"
	SnippetFile    = "context-snippet.md"
	ProvenanceFile = "provenance-map.json"
	JournalFile    = "pipeline-journal.json"
	SettingsFile   = "_bmad/skf/config.yaml"
)

// IsRecordName reports whether a file's name is that of a record of Skill Forge, or of a saved envelope.
func IsRecordName(path string) bool {
	name := source.Base(path)
	if !strings.HasSuffix(name, ".json") {
		return false
	}
	return name == ProvenanceFile || name == JournalFile || strings.Contains(name, "envelope") ||
		ParseResultName(name).Stem != ""
}

// IsInstalled reports whether a path lies in Skill Forge itself, or in its copy for an editor.
// Those are full of examples.
func IsInstalled(path string) bool {
	elements := strings.Split(path, "/")
	for at, name := range elements[:len(elements)-1] {
		inEditor := at >= 2 && elements[at-1] == "skills" && strings.HasPrefix(elements[at-2], ".")
		// Skill Forge's shared folder is no skill, so one that is belongs to the user.
		isShared := name == "shared" && elements[at+1] != SkillFile
		isForge := name == "_skf-learn" || name == "skf" && at > 0 && elements[at-1] == "_bmad"
		if isForge || inEditor && (isShared || strings.HasPrefix(name, "skf-")) {
			return true
		}
	}
	return false
}

// Project is a folder in which Skill Forge works.
type Project struct {
	files *source.Snapshot
	// Skills and Data are the folders of the packages and of the records.
	Skills, Data string
	// Problem is set if the settings cannot be read. The folders are then the default ones.
	Problem *document.Problem
}

// ProjectOf returns the nearest folder above a file that has Skill Forge's settings or its default data folder.
func ProjectOf(files *source.Snapshot, path string) *Project {
	const defaultData = "forge-data"
	root := source.Parent(path)
	isProject := func(dir string) bool {
		hasSettings := files.Is(source.Join(dir, SettingsFile), source.File)
		return hasSettings || files.Is(source.Join(dir, defaultData), source.Dir)
	}
	for root != "" && !isProject(root) {
		root = source.Parent(root)
	}
	settings, problem := readSettings(files, source.Join(root, SettingsFile))
	folder := func(key, standard string) string {
		written := cmp.Or(settings.Get(key).String(), standard)
		return source.Join(root, "./"+strings.TrimPrefix(written, "{project-root}"))
	}
	return &Project{files, folder("skills_output_folder", "skills"), folder("forge_data_folder", defaultData), problem}
}

// readSettings returns neither value nor problem if there is no such file.
func readSettings(files *source.Snapshot, path string) (*document.Value, *document.Problem) {
	if !files.Is(path, source.File) {
		return nil, nil
	}
	text, err := files.ReadPath(path)
	if err != nil {
		return nil, document.Load(text, err).Problem
	}
	return document.ParseYAML(text)
}

// IsPrepared reports whether the skill of a CS already has its brief, or that of a US an audit.
func (p *Project) IsPrepared(step Step) bool {
	if step.Target == "" || strings.ContainsAny(step.Target, `/\`) {
		return false
	}
	dir := source.Join(p.Data, step.Target)
	if step.Code == "CS" {
		return p.files.Exists(source.Join(dir, "skill-brief.yaml"))
	}
	isAudited := func(folder source.Entry) bool {
		return p.files.Is(source.Join(folder.Path, "audit-skill-result-latest.json"), source.File)
	}
	return isAudited(source.Entry{Path: dir}) || slices.ContainsFunc(p.files.List(dir), isAudited)
}

// SchemaFolder returns where the Skill Forge that is installed nearest above a file keeps its schemas, or "".
func SchemaFolder(files *source.Snapshot, path string) string {
	const schemas = "shared/scripts/schemas"
	for dir := path; dir != ""; {
		dir = source.Parent(dir)
		if own := source.Join(dir, "_bmad/skf", schemas); files.Is(own, source.Dir) {
			return own
		}
		// A folder's entries are sorted, so those that start with a dot stand near its start.
		for _, entry := range files.List(dir) {
			name := source.Base(entry.Path)
			if name[0] > '.' {
				break
			}
			copied := source.Join(entry.Path, "skills", schemas)
			if name[0] == '.' && files.Is(copied, source.Dir) {
				return copied
			}
		}
	}
	return ""
}

package discover

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// IsRecognised reports whether a file's name and place are those that the rules for repository files look into.
// They tell from its content whether it is really theirs.
func IsRecognised(files *source.Snapshot, path string) bool {
	_, inPackage := PackageOf(files, path)
	_, isPage := SkillOfPage(files, path)
	return inPackage || isPage || IsWorkflow(path) || forge.IsRecordName(path) || IsMisnamedSkill(files, path)
}

// recogniser is IsRecognised for the entries of one folder, and also takes the symlinks among skills.
// It rules a bundle's many records out by their folder and the end of their names.
func recogniser(files *source.Snapshot, dir string, inSkill bool) func(source.Entry) bool {
	isNearSkills := inSkill || strings.Contains(dir, skillsFolder)
	return func(entry source.Entry) bool {
		if entry.Kind != source.File {
			return isSkillSymlink(files, entry)
		}
		path := entry.Path
		isPlainDocument := !isNearSkills && strings.HasSuffix(path, ".md") &&
			!endsLikeSkillFile(path) && !strings.HasSuffix(path, forge.SnippetFile)
		return !isPlainDocument && IsRecognised(files, path)
	}
}

// SkillFile heads a skill package, and ReferencesFolder holds the rest of its text.
const (
	SkillFile        = forge.SkillFile
	ReferencesFolder = "references"
)

// IsSkillFile reports whether a file heads a skill package.
func IsSkillFile(path string) bool {
	return path == SkillFile || strings.HasSuffix(path, "/"+SkillFile)
}

func isSkillEntry(entry source.Entry) bool {
	return entry.Kind == source.File && IsSkillFile(entry.Path)
}

// PackageOf returns the folder of the skill package in which a file has a part to play: as its SKILL.md, or as
// the metadata, snippet or a reference of a package that may be Skill Forge's. It reads no file.
func PackageOf(files *source.Snapshot, path string) (dir string, found bool) {
	dir = source.Parent(path)
	has := func(name string) bool { return files.Is(source.Join(dir, name), source.File) }
	switch source.Base(path) {
	case SkillFile:
		return dir, true
	case forge.MetadataFile:
		return dir, has(SkillFile) || has(forge.SnippetFile)
	case forge.SnippetFile:
		return dir, has(forge.MetadataFile)
	}
	if !strings.Contains(dir, ReferencesFolder) || !bundle.IsMarkdown(path) {
		return "", false
	}
	for dir != "" {
		name := source.Base(dir)
		if dir = source.Parent(dir); has(SkillFile) {
			return dir, name == ReferencesFolder && has(forge.MetadataFile)
		}
	}
	return "", false
}

// IsWorkflow reports whether GitHub would run a file as a workflow.
func IsWorkflow(path string) bool {
	isYAML := strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".yaml")
	return isYAML && source.Parent(path) == ".github/workflows"
}

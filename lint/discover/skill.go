package discover

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

const skillsFolder = "skills"

// IsSkillsFolder reports whether a folder is named as one that holds skills, such as skills or all-skills.
func IsSkillsFolder(dir string) bool { return strings.HasSuffix(dir, skillsFolder) }

// IsAgentSkillsFolder reports whether a folder is the skills of a tool's dot-folder, such as .claude/skills.
func IsAgentSkillsFolder(dir string) bool {
	return source.Base(dir) == skillsFolder && IsToolSettings(source.Base(source.Parent(dir)))
}

// SkillAround returns the folder of the innermost skill that a folder is or lies in.
func SkillAround(files *source.Snapshot, dir string) (skill string, found bool) {
	for !files.Is(source.Child(dir, SkillFile), source.File) {
		if dir == "" {
			return "", false
		}
		dir = source.Parent(dir)
	}
	return dir, true
}

// SkillOfPage returns the folder of the skill whose instructions a Markdown file is a part of. What a skill holds to
// be copied or tested with is no page, since its links are meant for another place. Nor is its changelog, which
// tells of files as they were.
func SkillOfPage(files *source.Snapshot, path string) (skill string, found bool) {
	if !bundle.IsMarkdown(path) {
		return "", false
	}
	skill, found = SkillAround(files, source.Parent(path))
	if !found {
		return "", false
	}
	names := strings.Split(strings.ToLower(source.Relative(path, skill)), "/")
	folders, file := names[:len(names)-1], names[len(names)-1]
	if slices.ContainsFunc(folders, holdsMaterial) || file == "changelog.md" {
		return skill, false
	}
	// The plural, as in templates.md, is a page about them.
	return skill, !strings.Contains(strings.ReplaceAll(file, "templates", ""), "template")
}

var materialFolders = []string{"assets", "boilerplate", "evals", "samples", "scaffold", "skeleton"}

func holdsMaterial(name string) bool {
	return name[0] == '.' || strings.Contains(name, "template") ||
		slices.Contains(materialFolders, name) || slices.Contains(testFolders, name)
}

// endsLikeSkillFile is a quick test for SKILL.md and SKILLS.md in any letter case. Many a record of a run ends so, and
// so a longer name counts only at the top, in a folder of skills, or if it starts with its folder's.
func endsLikeSkillFile(path string) bool {
	endsIn := func(end string) bool { return strings.EqualFold(path[max(len(path)-len(end), 0):], end) }
	if !endsIn(SkillFile) && !endsIn("SKILLS.md") {
		return false
	}
	dir, name := source.Parent(path), source.Base(path)
	hasNoPrefix := len(name) <= len("SKILLS.md")
	return hasNoPrefix || IsSkillsFolder(source.Parent(dir)) || strings.HasPrefix(name, source.Base(dir))
}

// IsMisnamedSkill reports whether a file is meant as a SKILL.md, and has another name.
// Pages about skills have such names too, so it goes by the place and the frontmatter as well.
func IsMisnamedSkill(files *source.Snapshot, path string) bool {
	dir := source.Parent(path)
	inAgentFolder := IsAgentSkillsFolder(dir) || IsAgentSkillsFolder(source.Parent(dir))
	if !bundle.IsMarkdown(path) || !inAgentFolder && !endsLikeSkillFile(path) {
		return false
	}
	// A skill at the top of a repository lies around all the others.
	skill, inSkill := SkillAround(files, dir)
	if inSkill && (skill != "" || dir == "") || files.Is(source.Join(dir, SkillFile), source.Opaque) {
		return false
	}
	differsInCase := strings.EqualFold(source.Base(path), SkillFile)
	if differsInCase && inAgentFolder {
		return true
	}
	fields := document.Load(files.ReadPath(path)).Salvage()
	if fields["name"] == "" || fields["description"] == "" || fields["type"] != "" {
		return false
	}
	if fields["name"] == source.Base(dir) || IsAgentSkillsFolder(dir) {
		return true
	}
	return endsLikeSkillFile(path) && (dir == "" || IsSkillsFolder(source.Parent(dir)))
}

// isSkillSymlink reports whether an entry is a symlink that stands for skills, for one skill or for a part of one.
func isSkillSymlink(files *source.Snapshot, entry source.Entry) bool {
	if !entry.IsSymlink {
		return false
	}
	if IsSkillFile(entry.Path) || slices.ContainsFunc(strings.Split(entry.Path, "/"), IsSkillsFolder) {
		return true
	}
	if skill, _ := SkillAround(files, source.Parent(entry.Path)); skill != "" {
		return true
	}
	target := files.SymlinkText(entry)
	return !strings.HasPrefix(target, "/") && IsSkillsFolder(source.Parent(source.Join(target)))
}

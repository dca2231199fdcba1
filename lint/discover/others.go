package discover

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// IsRecognised reports whether a file's name is one that the rules for repository files look into.
// They tell from its content whether it is really theirs.
func IsRecognised(path string) bool { return IsSkillFile(path) || IsWorkflow(path) }

// IsSkillFile reports whether a file heads a skill package.
func IsSkillFile(path string) bool { return source.Base(path) == "SKILL.md" }

// IsWorkflow reports whether GitHub would run a file as a workflow.
func IsWorkflow(path string) bool {
	return source.Parent(path) == ".github/workflows" && (strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".yaml"))
}

package runner

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// deepest bounds how far files that use other files are followed.
const deepest = 4

// side is all that runs wisk-lint in one snapshot.
type side struct {
	files     *source.Snapshot
	wiskRoots []string
	checks    []check
	approvals []approval
	jobs      []job

	configs    map[string]config
	unreadable map[string]bool
	// followed counts the uses of other files, which can multiply.
	followed int
}

func readSide(files *source.Snapshot, wiskRoots []string) *side {
	s := &side{files: files, wiskRoots: wiskRoots, configs: map[string]config{}, unreadable: map[string]bool{}}
	s.checks = slices.Concat(s.ofWorkflows(), s.ofPreCommit(), s.ofLefthook(), s.ofHusky(), s.ofGitLab())
	return s
}

// canRunChecks reports whether readSide may read a file.
func canRunChecks(path string) bool {
	name := source.Base(path)
	return discover.IsWorkflow(path) || name == "action.yml" || name == "action.yaml" || isGitLabConfig(path) ||
		slices.Contains(preCommitConfigs, path) || strings.HasPrefix(strings.TrimPrefix(path, "."), "lefthook") ||
		source.Within(path, ".husky") || isHostSettings(path)
}

// mayFollow reports whether another use of a file is within bounds. A check beyond them counts as absent.
func (s *side) mayFollow(depth int) bool {
	const mostFollowed = 1000
	s.followed++
	return depth < deepest && s.followed <= mostFollowed
}

// config is a parsed file. Its root is nil if the file is absent or unreadable.
type config struct {
	path string
	root *document.Value
	// lacksSpans is true if the spans of its values are not those of the file.
	lacksSpans bool
}

func (c config) at(value *document.Value) lint.Place {
	if value == nil || c.lacksSpans {
		return lint.AtSpan(c.path, "", source.Span{})
	}
	return lint.AtSpan(c.path, "", value.Place())
}

// text returns a file's text; "" if it is absent or unreadable.
func (s *side) text(path string) string {
	text, err := s.files.ReadPath(path)
	if err != nil || len(text) > workflow.Largest {
		s.unreadable[path] = true
		return ""
	}
	return text
}

// config parses a file once, and notes where it approves.
func (s *side) config(path string) config {
	if known, isKnown := s.configs[path]; isKnown {
		return known
	}
	c := config{path: path, lacksSpans: strings.HasSuffix(path, ".toml")}
	text := s.text(path)
	if c.lacksSpans {
		text = tomlAsYAML(text)
	}
	root, problem := document.ParseYAML(text)
	if problem == nil && root.Is(document.Map) {
		c.root = root
		s.noteApprovals(c, root, "", strings.Contains(text, workflow.Program))
	} else {
		s.unreadable[path] = true
	}
	s.configs[path] = c
	return c
}

// firstConfig parses the first of some files that exists.
func (s *side) firstConfig(paths ...string) config {
	for _, path := range paths {
		if s.files.Exists(path) {
			return s.config(path)
		}
	}
	return config{}
}

// tomlAsYAML returns "" for a text that is not TOML.
func tomlAsYAML(text string) string {
	var data map[string]any
	if toml.Unmarshal([]byte(text), &data) != nil {
		return ""
	}
	converted, _ := json.Marshal(data) // on failure it is empty
	return string(converted)
}

package host

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Edit is what a tool is about to do to one file.
type Edit struct {
	// File is absolute, or from Event.Dir.
	File string
	// content is the whole new text. Without it or any replacements, the edit is not known.
	content      *string
	replacements []replacement
}

// replacement has Copilot's names for its two texts beside the usual ones.
type replacement struct {
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	CopilotOld string `json:"old_str"`
	CopilotNew string `json:"new_str"`
}

// Apply returns what a text would become. That is not known if the host has to guess at the place.
func (e Edit) Apply(text string) (edited string, isKnown bool) {
	if e.content != nil {
		return *e.content, true
	}
	for _, r := range e.replacements {
		old := cmp.Or(r.Old, r.CopilotOld)
		if old == "" || !strings.Contains(text, old) {
			return "", false
		}
		// A host may replace only one of several places, which is harmless if replacing all is.
		text = strings.ReplaceAll(text, old, cmp.Or(r.New, r.CopilotNew))
	}
	return text, len(e.replacements) > 0
}

// editsOf looks at the tool's name too, since a host may run a hook for more tools than its matcher names.
func editsOf(tool string, input json.RawMessage) []Edit {
	var arguments struct {
		replacement
		File         string        `json:"file_path"`
		Path         string        `json:"path"`
		Content      *string       `json:"content"`
		Replacements []replacement `json:"edits"`
		Patch        string        `json:"command"`
	}
	_ = json.Unmarshal(input, &arguments) // input of another shape names no file
	file := cmp.Or(arguments.File, arguments.Path)
	switch tool {
	case "Write", "write_file":
		return []Edit{{File: file, content: arguments.Content}}
	case "Edit", "replace":
		return []Edit{{File: file, replacements: []replacement{arguments.replacement}}}
	case "MultiEdit":
		return []Edit{{File: file, replacements: arguments.Replacements}}
	case "apply_patch":
		return editsOfPatch(arguments.Patch)
	default:
		return nil
	}
}

// editsOfPatch reads Codex's format. Only the hunks of a file that is updated in its place say what becomes of it.
func editsOfPatch(patch string) []Edit {
	var edits []Edit
	for _, section := range strings.Split("\n"+patch, "\n*** ") {
		heading, hunks, _ := strings.Cut(section, "\n")
		action, file, _ := strings.Cut(heading, ": ")
		switch action {
		case "Add File", "Delete File":
			edits = append(edits, Edit{File: strings.TrimSpace(file)})
		case "Update File":
			edits = append(edits, Edit{File: strings.TrimSpace(file), replacements: replacementsOf(hunks + "\n")})
		}
	}
	return edits
}

func replacementsOf(hunks string) []replacement {
	var replacements []replacement
	for _, hunk := range strings.Split("\n"+hunks, "\n@@") {
		_, lines, _ := strings.Cut(hunk, "\n")
		var before, after strings.Builder
		for line := range strings.Lines(strings.TrimSuffix(lines, "\n") + "\n") {
			text := cmp.Or(line[1:], "\n") // a blank line of context may lack its space
			if line[0] != '+' {
				before.WriteString(text)
			}
			if line[0] != '-' {
				after.WriteString(text)
			}
		}
		if before.String() != after.String() {
			replacements = append(replacements, replacement{Old: before.String(), New: after.String()})
		}
	}
	return replacements
}

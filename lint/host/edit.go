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

// Apply returns what a text would become. That is not known of a patch, or if the host has to guess at the place.
func (e Edit) Apply(text string) (edited string, isKnown bool) {
	if e.content != nil {
		return *e.content, true
	}
	for _, r := range e.replacements {
		old := cmp.Or(r.Old, r.CopilotOld)
		if old == "" || !strings.Contains(text, old) {
			return "", false
		}
		// Of several places, a host replaces all or none.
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

func editsOfPatch(patch string) []Edit {
	var edits []Edit
	for line := range strings.Lines(patch) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: "} {
			if file, isHeading := strings.CutPrefix(line, heading); isHeading {
				edits = append(edits, Edit{File: strings.TrimSpace(file)})
			}
		}
	}
	return edits
}

package host

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Entry is a hook in a host's settings that runs wisk-lint.
type Entry struct {
	Event string
	// Matcher is "" if the hook runs for every tool.
	Matcher string
	Command *document.Value
}

// parse reads settings, which may have comments. The spans are those of the text.
func (h *Host) parse(text string) (*document.Value, error) {
	if rest, hasMark := strings.CutPrefix(text, source.BOM); hasMark {
		text = strings.Repeat(" ", len(source.BOM)) + rest
	}
	plain, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s is not JSON: %w", h.Settings, err)
	}
	root, problem := document.ParseJSON(string(plain))
	if problem != nil || !root.Is(document.Map) {
		return nil, fmt.Errorf("%s is not a JSON object with distinct keys", h.Settings)
	}
	return root, nil
}

// Entries returns the hooks that run wisk-lint. Settings that cannot be read, or that turn hooks off, have none.
func (h *Host) Entries(settings string) []Entry {
	root, err := h.parse(settings)
	isOff := root.Get("disableAllHooks").String() == "true" ||
		root.Get("hooksConfig").Get("enabled").String() == "false"
	if err != nil || isOff {
		return nil
	}
	return h.entriesOf(root)
}

func (h *Host) entriesOf(root *document.Value) []Entry {
	var entries []Entry
	for _, hook := range h.Hooks {
		for _, group := range root.Get("hooks").Get(hook.Event).Each() {
			matcher := group.Get("matcher").String()
			if matcher == "*" || matcher == ".*" {
				matcher = ""
			}
			for _, handler := range group.Get("hooks").Each() {
				if command := handler.Get("command"); strings.Contains(command.String(), "wisk-lint agent "+h.Name) {
					entries = append(entries, Entry{hook.Event, matcher, command})
				}
			}
		}
	}
	return entries
}

// WithHooks returns settings with the hooks that they lack. It only inserts text, so all else stays as it is.
// program is the command that starts wisk-lint.
func (h *Host) WithHooks(settings, program string) (string, error) {
	if strings.TrimSpace(settings) == "" {
		settings = "{}\n"
	}
	for _, hook := range h.Hooks {
		root, err := h.parse(settings)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(h.entriesOf(root), func(entry Entry) bool { return entry.Event == hook.Event }) {
			continue
		}
		edit, err := h.insertion(settings, root, hook, program)
		if err != nil {
			return "", err
		}
		settings = source.Apply(settings, []source.Edit{edit})
	}
	return settings, nil
}

// insertion adds a hook at the deepest place that the settings have for it.
func (h *Host) insertion(settings string, root *document.Value, hook Hook, program string) (source.Edit, error) {
	group := h.group(hook, program)
	event := `"` + hook.Event + `": [` + indented(group) + "\n]"
	events := root.Get("hooks")
	groups := events.Get(hook.Event)
	switch {
	case events == nil:
		return appendTo(settings, root, 0, `"hooks": {`+indented(event)+"\n}"), nil
	case events.Is(document.Map) && groups == nil:
		return appendTo(settings, events, 1, event), nil
	case groups.Is(document.List):
		return appendTo(settings, groups, 2, group), nil
	default:
		return source.Edit{}, fmt.Errorf("in %s, `hooks` has to be an object of lists", h.Settings)
	}
}

// group returns the JSON of one hook. Its command never fails, since some hosts take any failure for a denial.
func (h *Host) group(hook Hook, program string) string {
	const timeout = 2 * time.Minute
	ifMissing := "exit 0"
	if hook.Moment == Start {
		ifMissing = `echo '{"systemMessage":"wisk-lint could not be run, so records are not checked"}'`
	}
	command := document.Quote(program + " agent " + h.Name + " || " + ifMissing)
	members := fmt.Sprintf(`"hooks": [{"type": "command", "command": %s, "timeout": %d}]`, command, timeout/h.timeUnit)
	if hook.Matcher != "" {
		members = `"matcher": "` + hook.Matcher + "\",\n" + members
	}
	return "{" + indented(members) + "\n}"
}

// indented puts a text on new lines, one level further in.
func indented(text string) string { return strings.ReplaceAll("\n"+text, "\n", "\n  ") }

// appendTo adds a member to an object or a list that is some levels deep.
func appendTo(settings string, container *document.Value, depth int, member string) source.Edit {
	at, text := container.Span.Start+1, indented(member)+"\n"
	if count := len(container.Items); count > 0 {
		at, text = container.Items[count-1].Span.End, ","+indented(member)
	}
	text = strings.ReplaceAll(text, "\n", source.LineEnd(settings)+strings.Repeat("  ", depth))
	return source.Edit{Span: source.Span{Start: at, End: at}, Text: text}
}

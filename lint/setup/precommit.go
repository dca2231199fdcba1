package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/strict"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// PreCommit is a pre-commit config. An absent one is an empty one.
type PreCommit struct {
	path, text string
	root       *document.Value
}

// ParsePreCommit refuses a config that pre-commit would refuse for its shape.
func ParsePreCommit(path, text string) (*PreCommit, error) {
	reader := strict.Reader{Path: path, Text: text}
	root, problem := document.ParseYAML(text)
	if problem != nil {
		reader.Fail(problem.Span, "%s", problem.Message)
	}
	reader.Fields(root)
	reader.List(root.Get("repos"))
	return &PreCommit{path, text, root}, reader.Err
}

// Hook returns the address and the revision of the entry that runs wisk-lint. Both are "" for a local hook.
func (c *PreCommit) Hook() (address, revision string, found bool) {
	for _, entry := range c.root.Get("repos").Each() {
		if slices.ContainsFunc(entry.Get("hooks").Each(), runsWiskLint) {
			if address = entry.Get("repo").String(); address == "local" {
				address = ""
			}
			return address, entry.Get("rev").String(), true
		}
	}
	return "", "", false
}

func runsWiskLint(hook document.Value) bool {
	id := hook.Get("id").String()
	if id == workflow.Program || id == workflow.SystemHook {
		return true
	}
	// The program stands first, or after a launcher such as `uv run`.
	words := strings.Fields(hook.Get("entry").String())
	at := slices.Index(words, workflow.Program)
	return at == 0 || at > 0 && (words[0] == "uvx" || slices.Contains(words[:at], "run"))
}

// Entry is the item of `repos` that runs wisk-lint.
type Entry struct {
	Origin
	// ID is that of a hook in .pre-commit-hooks.yaml. Command, if set, replaces that hook's own.
	ID, Command string
}

// scalar quotes a text unless every YAML reader takes it for that text.
func scalar(text string) string {
	if regexp.MustCompile(`^(v\d[\w.-]*|[\w.:@-]*/[\w./:@-]*\w)$`).MatchString(text) && text[0] != '@' {
		return text
	}
	return document.Quote(text)
}

// block returns the entry in YAML's block style. dash starts its first line, as "  - " does.
func (e Entry) block(dash string) string {
	lines := []string{"repo: " + scalar(e.Address), "rev: " + scalar(e.Revision), "hooks:", "  - id: " + e.ID}
	if e.Command != "" {
		lines = append(lines, "    entry: "+e.Command)
	}
	indent := strings.Repeat(" ", len(dash))
	return dash + strings.Join(lines, "\n"+indent) + "\n"
}

// flow returns the entry on one line.
func (e Entry) flow() string {
	hook := `"id": ` + document.Quote(e.ID)
	if e.Command != "" {
		hook += `, "entry": ` + document.Quote(e.Command)
	}
	address, revision := document.Quote(e.Address), document.Quote(e.Revision)
	return fmt.Sprintf(`{"repo": %s, "rev": %s, "hooks": [{%s}]}`, address, revision, hook)
}

// WithHook returns the config with an entry added. It only inserts text, so comments and layout stay.
func (c *PreCommit) WithHook(entry Entry) (string, error) {
	merged := source.Apply(c.text, []source.Edit{c.insertion(entry)})
	if after, err := ParsePreCommit(c.path, merged); err == nil && c.keptIn(after) {
		return merged, nil
	}
	const format = "cannot add to %s without changing what it has; add this to its `repos` and run init again: %s"
	return "", fmt.Errorf(format, c.path, entry.flow())
}

func (c *PreCommit) insertion(entry Entry) source.Edit {
	insert := func(at int, text string) source.Edit {
		text = strings.ReplaceAll(text, "\n", source.LineEnd(c.text))
		return source.Edit{Span: source.Span{Start: at, End: at}, Text: text}
	}
	// insertLines adds whole lines at the start of a line, or at the end of the file.
	insertLines := func(at int, lines string) source.Edit {
		if strings.TrimPrefix(c.text[:at], source.BOM) != "" && c.text[at-1] != '\n' {
			lines = "\n" + lines
		}
		return insert(at, lines)
	}
	leadOf := func(at int) string { return c.text[source.LineAt(c.text, at).Start:at] }
	const dash = "  - "
	repos := c.root.Get("repos")
	staysFlow := func() bool {
		return c.root.Style == document.Flow || strings.ContainsAny(repos.Span.Of(c.text), "#\n")
	}
	switch {
	case c.root.Blank():
		const hookTypes = "default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]\n"
		return insertLines(len(c.text), hookTypes+"repos:\n"+entry.block(dash))
	case repos == nil:
		return insertLines(len(c.text), "repos:\n"+entry.block(dash))
	case repos.Style == document.Flow && len(repos.Items) > 0:
		return insert(repos.Items[len(repos.Items)-1].Span.End, ", "+entry.flow())
	case repos.Style == document.Flow && staysFlow():
		return insert(repos.Span.Start+1, entry.flow())
	case repos.Unset():
		// "[]" or "null" gives way to a block list, below any comment on its line.
		start := len(strings.TrimRight(c.text[:repos.Span.Start], " "))
		end := source.LineAt(c.text, max(repos.Span.End, repos.KeySpan.End)).End
		if repos.Span.Start == repos.Span.End {
			start = end
		}
		commentStart := min(max(repos.Span.End, start), end)
		block := entry.block(leadOf(repos.KeySpan.Start) + dash)
		edit := insert(start, c.text[commentStart:end]+"\n"+strings.TrimSuffix(block, "\n"))
		edit.Span.End = end
		return edit
	default:
		rest := c.text[repos.KeySpan.End:]
		first := regexp.MustCompile(`(?m)^( *-)( +|\r?$)`).FindStringSubmatch(rest)
		if first == nil {
			return source.Edit{} // an alias; WithHook refuses the result
		}
		lead := first[1] + first[2]
		if !strings.HasSuffix(lead, " ") {
			lead = first[1] + " "
		}
		return insertLines(c.endOfBlock(repos.Items[len(repos.Items)-1].Span.End, len(first[1])-1), entry.block(lead))
	}
}

// endOfBlock returns the start of the line after a value that ends at an offset, and after the comments that are
// indented under it.
func (c *PreCommit) endOfBlock(offset, indent int) int {
	offset = len(strings.TrimRight(c.text[:offset], " \r\n"))
	end := offset
	for line := range strings.Lines(c.text[offset:]) {
		content := strings.TrimLeft(line, " ")
		isIndented := len(line)-len(content) > indent && strings.TrimSpace(content) != ""
		if end > offset && !isIndented {
			break
		}
		end += len(line)
	}
	return end
}

// keptIn reports whether another config is this one with the hook as its last entry.
func (c *PreCommit) keptIn(after *PreCommit) bool {
	before, entries := c.root.Get("repos").Each(), after.root.Get("repos").Each()
	if _, _, added := after.Hook(); !added || len(entries) != len(before)+1 {
		return false
	}
	same := func(a, b document.Value) bool { return a.Canonical() == b.Canonical() }
	if !slices.EqualFunc(before, entries[:len(before)], same) {
		return false
	}
	isChanged := func(field document.Value) bool {
		return field.Key != "repos" && field.Canonical() != after.root.Get(field.Key).Canonical()
	}
	return c.root.Blank() || !slices.ContainsFunc(c.root.Items, isChanged)
}

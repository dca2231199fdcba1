// Package workflow reads the GitHub workflows that run wisk-lint.
package workflow

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Program is the name of the command and of the action.
const Program = "wisk-lint"

// SystemHook is the id of the pre-commit hook that runs an installed wisk-lint. The hook that builds one is Program.
const SystemHook = "wisk-lint-system"

// Largest bounds how deep the parsers of expressions and of scripts can be made to recurse.
const Largest = 256 << 10

// File is a workflow that runs wisk-lint.
type File struct {
	Path, Text string
	// Root is nil, and Problem set, if the file is not YAML.
	Root    *document.Value
	Problem *document.Problem
	Calls   []Call
}

// Call is one place where a workflow runs wisk-lint.
type Call struct {
	Job, Step *document.Value
	// Before and After are the job's other steps.
	Before, After []document.Value
	// Command is nil for a step that uses the action.
	Command *Command
}

// Find returns those of the paths that are workflows and run wisk-lint. The others are not parsed.
func Find(files *source.Snapshot, paths []string) (found []*File) {
	for _, path := range paths {
		if !discover.IsWorkflow(path) {
			continue
		}
		text, err := files.ReadPath(path)
		if err != nil { // it may be the one that runs wisk-lint
			found = append(found, &File{Path: path, Problem: document.Load(text, err).Problem})
			continue
		}
		// Without its NULs, UTF-16 reads as ASCII.
		plain := strings.ReplaceAll(text, "\x00", "")
		if !strings.Contains(strings.ToLower(plain), Program) {
			continue
		}
		f := &File{Path: path, Text: text}
		if len(text) > Largest {
			f.Problem = &document.Problem{
				Kind:    document.OverLimit,
				Message: "this workflow is larger than 256 KiB, and is not checked",
				Help:    "run wisk-lint in a workflow of its own",
			}
		} else {
			f.Root, f.Problem = document.ParseYAML(text)
		}
		if f.Problem != nil {
			f.Root = nil
		}
		f.findCalls(files)
		if f.Calls != nil || f.Root.Get("jobs").Blank() && mentionedInCode(plain) || f.hasMisplacedStep(files) {
			found = append(found, f)
		}
	}
	return found
}

// mentionedInCode is the best guess for a file whose jobs cannot be read.
func mentionedInCode(text string) bool {
	for line := range strings.Lines(strings.ToLower(text)) {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, Program) {
			return true
		}
	}
	return false
}

// hasMisplacedStep finds a step that would run wisk-lint, had a key above it been spelled or indented right.
func (f *File) hasMisplacedStep(files *source.Snapshot) bool {
	var holds func(value document.Value) bool
	holds = func(value document.Value) bool {
		isData := value.Key == "with" || value.Key == "env" || value.Key == "strategy"
		return len(commandsOf(&value, files)) > 0 || !isData && slices.ContainsFunc(value.Items, holds)
	}
	return f.Root != nil && holds(*f.Root)
}

func (f *File) findCalls(files *source.Snapshot) {
	jobs := Fields(f.Root.Get("jobs"))
	for i := range jobs {
		steps := jobs[i].Get("steps").Each()
		for at := range steps {
			for _, command := range commandsOf(&steps[at], files) {
				f.Calls = append(f.Calls, Call{&jobs[i], &steps[at], steps[:at], steps[at+1:], command})
			}
		}
	}
}

// commandsOf returns the wisk-lint commands of a step's script; a nil one if the step uses the action.
func commandsOf(step *document.Value, files *source.Snapshot) []*Command {
	if IsAction(step.Get("uses").String(), files) {
		return []*Command{nil}
	}
	return parseScript(step.Get("run").String())
}

// IsAction reports whether the `uses` of a step names the wisk-lint action.
func IsAction(uses string, files *source.Snapshot) bool {
	if dir, local := LocalPath(uses); local {
		text, err := files.ReadPath(source.Join(dir, "action.yml"))
		if err != nil { // an earlier step may check it out
			return source.Base(source.Join(dir)) == Program
		}
		action, problem := document.ParseYAML(text)
		if problem != nil {
			return strings.Contains(text, "name: "+Program)
		}
		return action.Get("name").String() == Program
	}
	name, _, _ := strings.Cut(uses, "@")
	_, repository, _ := strings.Cut(name, "/")
	return strings.EqualFold(repository, Program)
}

// Fields returns the items of a mapping, and none for anything else.
func Fields(mapping *document.Value) []document.Value {
	if !mapping.Is(document.Map) {
		return nil
	}
	return mapping.Items
}

// Uses reports whether a step uses some release of an action.
func Uses(step *document.Value, action string) bool {
	return strings.HasPrefix(strings.ToLower(step.Get("uses").String()), action+"@")
}

// Input returns an input of a step, or nil. GitHub ignores the case of its name.
func Input(step *document.Value, name string) *document.Value {
	inputs := Fields(step.Get("with"))
	for i := range inputs {
		if strings.EqualFold(inputs[i].Key, name) {
			return &inputs[i]
		}
	}
	return nil
}

// Is reports whether a value is a given word, be it written plainly or as an expression.
func Is(value *document.Value, word string) bool {
	return strings.EqualFold(strings.Trim(value.String(), "${}' \n"), word)
}

// IsComputed reports whether a text holds an expression or a shell variable.
func IsComputed(text string) bool { return strings.Contains(text, "$") }

// RunSetting returns a call's "shell" or "working-directory", which its job or its workflow may give.
func (f *File) RunSetting(call *Call, key string) string {
	if call.Command == nil {
		return Input(call.Step, key).String()
	}
	ofJob, ofWorkflow := call.Job.Get("defaults").Get("run"), f.Root.Get("defaults").Get("run")
	for _, holder := range []*document.Value{call.Step, ofJob, ofWorkflow} {
		if value := holder.Get(key); value != nil {
			return value.Text
		}
	}
	return ""
}

// LocalPath returns the path that a `uses` names, if that is in the workflow's own repository.
func LocalPath(uses string) (path string, isLocal bool) {
	if path, isLocal := strings.CutPrefix(uses, "./"); isLocal {
		return path, true
	}
	return strings.CutPrefix(uses, "$/")
}

package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// isGitLabConfig reports whether a file has one of the usual names for a part of a pipeline. Only those are followed.
func isGitLabConfig(path string) bool {
	isYAML := strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".yaml")
	return isYAML && (strings.Contains(path, "gitlab") || source.Within(path, "ci") || source.Within(path, ".ci"))
}

// pipeline is .gitlab-ci.yml and the files that it includes. An earlier one overrides a later one.
type pipeline []config

// entry is a value with the file that has it. Its value is nil if no file does.
type entry struct {
	file  config
	value *document.Value
}

func (s *side) pipeline(path string, depth int) pipeline {
	if !isGitLabConfig(path) || !s.mayFollow(depth) {
		return nil
	}
	file := s.config(path)
	files := pipeline{file}
	for _, include := range slices.Backward(file.root.Get("include").Each()) {
		if include.Get("rules") == nil {
			name := strings.TrimPrefix(cmp.Or(include.Get("local").String(), include.Text), "/")
			files = append(files, s.pipeline(source.Join(name), depth+1)...)
		}
	}
	return files
}

// get returns a key of a job, which may inherit it by `extends`.
func (p pipeline) get(job, key string, depth int) entry {
	for _, file := range p {
		if value := file.root.Get(job).Get(key); value != nil {
			return entry{file, value}
		}
	}
	if key == "extends" || depth == deepest {
		return entry{}
	}
	const mostParents = 10
	parents := workflow.Texts(p.get(job, "extends", depth).value)
	for _, parent := range slices.Backward(parents[:min(len(parents), mostParents)]) {
		if inherited := p.get(parent, key, depth+1); inherited.value != nil {
			return inherited
		}
	}
	return entry{}
}

func (s *side) ofGitLab() []check {
	p := s.pipeline(".gitlab-ci.yml", 0)
	var checks []check
	for _, file := range p {
		for _, job := range workflow.Fields(file.root) {
			if !strings.HasPrefix(job.Key, ".") {
				checks = append(checks, s.ofGitLabJob(p, job.Key)...)
			}
		}
	}
	return on(onPipelines, checks)
}

func (s *side) ofGitLabJob(p pipeline, job string) []check {
	const owner = "the job that runs wisk-lint"
	script := p.get(job, "script", 0)
	if script.value == nil {
		return nil
	}
	setup := cmp.Or(p.get(job, "before_script", 0).value, p.get("default", "before_script", 0).value)
	text := scriptLines(setup) + scriptLines(script.value)
	checks, _ := s.readScript(text, script.file.at(script.value), shell{stopsOnError: true, hasPipefail: true})

	var limits []limit
	for _, key := range []string{"only", "except", "when", "allow_failure"} {
		e := p.get(job, key, 0)
		if e.value != nil && !slices.Contains([]string{"false", "always", "on_success"}, e.value.Text) {
			l := e.file.setting(e.value, key, owner)
			l.isTotal = key == "allow_failure" && e.value.Text == "true"
			limits = append(limits, l)
		}
	}
	// To take the rules away is a limit too: a job without any does not run for a merge request.
	rules := p.get(job, "rules", 0)
	limits = append(limits, cmp.Or(rules.file, script.file).setting(rules.value, "rules", owner))
	if e := p.get("workflow", "rules", 0); e.value != nil {
		limits = append(limits, e.file.setting(e.value, "rules", "the pipeline"))
	}
	variables := p.get(job, "variables", 0)
	limits = append(limits, variables.file.variables(variables.value)...)
	for _, file := range p {
		limits = append(limits, file.variables(file.root.Get("variables"))...)
	}
	return limitedBy(checks, limits...)
}

// scriptLines joins the commands of a script, whose lists may be nested.
func scriptLines(script *document.Value) string {
	if !script.Is(document.List) {
		return script.String() + "\n"
	}
	var text strings.Builder
	for i := range script.Items {
		text.WriteString(scriptLines(&script.Items[i]))
	}
	return text.String()
}

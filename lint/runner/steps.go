package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

const theStep = "the step that runs wisk-lint"

// stepReader reads the steps of one job in order, with those of the local actions that they use.
type stepReader struct {
	*side
	// defaults are those of the job and of its workflow.
	defaults []*document.Value
	// limits are those that the steps so far put on a later check.
	limits []limit
	// checkout is the folder of the repository in the workspace; origin is where a step has fetched wisk-lint from.
	checkout, origin string
	isCheckedOut     bool
}

func (r *stepReader) read(file config, steps []document.Value, depth int) []check {
	var checks []check
	for i := range steps {
		step := &steps[i]
		earlier := r.limits
		own := r.ofStep(file, step, depth)
		if own == nil {
			continue
		}
		limits := slices.Concat(earlier, conditions(file, step, theStep), file.variables(step.Get("env")))
		own = limitedBy(own, limits...)
		for _, variable := range workflow.Fields(step.Get("env")) {
			own = dependingOn(own, variable.Key, file, &variable)
		}
		for _, other := range steps[:i] {
			if id := other.Get("id").String(); id != "" {
				own = dependingOn(own, "steps."+id+".outputs", file, cmp.Or(other.Get("run"), other.Get("with")))
			}
		}
		checks = append(checks, withReaders(own, file, step, steps[i+1:])...)
	}
	return checks
}

// withReaders is for a step that cannot fail by itself. Its checks depend on the later steps that read its result.
func withReaders(checks []check, file config, step *document.Value, later []document.Value) []check {
	id := step.Get("id").String()
	if id == "" {
		return checks
	}
	readers := ""
	for _, other := range later {
		if text := other.Canonical(); strings.Contains(text, "steps."+id+".") {
			readers += text
		}
	}
	for i, c := range checks {
		onlyReports := c.failOn == never && readers != ""
		if !onlyReports && !workflow.Is(step.Get("continue-on-error"), "true") {
			continue
		}
		what := "leaves it to other steps whether wisk-lint fails the job"
		if readers == "" {
			what = "sets or changes `continue-on-error` of " + theStep
		}
		limitedBy(checks[i:i+1], limit{what: what, detail: readers, place: file.at(step), isTotal: readers == ""})
		checks[i].failOn = min(c.failOn, lint.Error)
	}
	return checks
}

func (r *stepReader) ofStep(file config, step *document.Value, depth int) []check {
	uses := step.Get("uses").String()
	switch {
	case uses == "":
		return r.ofScript(file, step)
	case workflow.IsAction(uses, r.files):
		return r.ofAction(file, step)
	case workflow.Uses(step, "actions/checkout"):
		r.noteCheckout(file, step)
		return nil
	}
	action := r.localAction(uses)
	if action.root == nil || !r.mayFollow(depth) {
		return nil
	}
	checks := r.read(action, action.root.Get("runs").Get("steps").Each(), depth+1)
	return withInputs(checks, file, step.Get("with"), action.root.Get("inputs"))
}

func (r *stepReader) ofAction(file config, step *document.Value) []check {
	arguments := []string{"ci"}
	for _, name := range []string{"fail-on", "max-warnings", "all"} {
		if input := workflow.Input(step, name); !input.Blank() {
			arguments = append(arguments, "--"+name+"="+input.Text)
		}
	}
	for line := range strings.Lines(workflow.Input(step, "paths").String()) {
		if path := strings.TrimSpace(line); path != "" {
			arguments = append(arguments, path)
		}
	}
	uses := step.Get("uses")
	c := newCheck(file.at(uses), arguments)
	name, ref, _ := strings.Cut(uses.Text, "@")
	c.origin = originOf(name)
	if strings.Contains(ref, "pull/") {
		what := "takes wisk-lint from a pull request, which anyone can write"
		c.limits = append(c.limits, limit{what: what, detail: ref})
	}
	return r.inFolder([]check{c}, workflow.Input(step, "working-directory"))
}

func (r *stepReader) ofScript(file config, step *document.Value) []check {
	shellName := r.runSetting(step, "shell")
	sh := shell{stopsOnError: true, hasPipefail: shellName.String() == "bash"}
	run := step.Get("run")
	checks, lasting := r.readScript(run.String(), file.at(run), sh)
	r.limits = append(r.limits, lasting...)
	// This is how the workflow of `init` builds wisk-lint from outside GitHub.
	if address := step.Get("env").Get("ADDRESS"); address != nil && strings.Contains(run.String(), workflow.Program) {
		r.origin = originOf(address.Text)
	}
	for i := range checks {
		checks[i].origin = r.origin
	}
	if !slices.Contains([]string{"", "bash", "sh"}, shellName.String()) {
		checks = limitedBy(checks, limit{what: "sets or changes `shell` of " + theStep, detail: shellName.Text})
	}
	return r.inFolder(checks, r.runSetting(step, "working-directory"))
}

func (r *stepReader) runSetting(step *document.Value, key string) *document.Value {
	value := step.Get(key)
	for _, defaults := range r.defaults {
		value = cmp.Or(value, defaults.Get("run").Get(key))
	}
	return value
}

// inFolder limits checks that do not run at the top of the checkout.
func (r *stepReader) inFolder(checks []check, folder *document.Value) []check {
	name := folder.String()
	if source.Join(name) == r.checkout || r.checkout == "" && workflow.Is(folder, "github.workspace") {
		return checks
	}
	what := "runs wisk-lint in the working-directory " + lint.Quote(cmp.Or(name, "."))
	return limitedBy(checks, limit{what: what, detail: name})
}

// noteCheckout limits later checks if a step checks out something other than the change.
func (r *stepReader) noteCheckout(file config, step *document.Value) {
	folder := source.Join(workflow.Input(step, "path").String())
	isOwn := func(key string, names ...string) bool {
		input := workflow.Input(step, key)
		return input.Blank() || slices.ContainsFunc(names, func(name string) bool { return workflow.Is(input, name) })
	}
	isThisRepository := isOwn("repository", "github.repository", "github.event.pull_request.head.repo.full_name")
	isTheChange := isOwn("ref", "github.sha", "github.ref", "github.head_ref", "github.event.pull_request.head.sha")
	if isThisRepository && isTheChange && isOwn("sparse-checkout") {
		if !r.isCheckedOut {
			r.checkout, r.isCheckedOut = folder, true
		}
		return
	}
	if r.isCheckedOut && folder != r.checkout || !isThisRepository && folder != "" {
		return // a second checkout, beside the one that is checked
	}
	detail := ""
	for _, key := range []string{"repository", "ref", "sparse-checkout"} {
		detail += workflow.Input(step, key).Canonical() + "\n"
	}
	what := "checks out another ref or repository, or only a part, before wisk-lint"
	r.limits = append(r.limits, limit{what: what, detail: detail, place: file.at(step.Get("with"))})
	r.checkout, r.isCheckedOut = folder, true
}

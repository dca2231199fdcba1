package forge

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// recordedSteps is the steps of a journal or a pipeline result, which have passed the schema.
type recordedSteps struct {
	*judge
	Chain
	key  string
	list *document.Value
}

func readSteps(j *judge, key string, list *document.Value) *recordedSteps {
	r := &recordedSteps{judge: j, key: key, list: list}
	for i := range list.Items {
		field := list.Items[i].Get
		r.Steps = append(r.Steps, Step{
			Code: field("code").Text, Min: field("min").Text, Mode: field("mode").Text, Target: field("target").Text,
			Status: field("status").Text, Reason: field("reason").Text, Span: field("reason").Span,
			isRepair: len(field("flags").Items) > 0,
		})
	}
	return r
}

func (r *recordedSteps) field(at int, key string) (string, *document.Value) {
	return item(r.key, at, key), r.list.Items[at].Get(key)
}

func (r *recordedSteps) refuse(at int, key, why, help string) {
	name, value := r.field(at, key)
	r.add(name, value, why, help)
}

// areSound checks each step, and their order.
func (r *recordedSteps) areSound() bool {
	before := len(r.faults)
	for at := range r.Steps {
		r.checkStep(at)
	}
	r.checkOrder()
	return len(r.faults) == before
}

func (r *recordedSteps) checkStep(at int) {
	step := &r.Steps[at]
	workflow := WorkflowOf(step.Code)
	if workflow == nil {
		r.refuse(at, "code", "no workflow has that code", "the codes are "+strings.Join(codes(), " "))
		return
	}
	if step.Min != "" && !workflow.takesMin {
		r.refuse(at, "min", step.Code+" takes no minimum", "it should be null")
	}
	if step.isRepair {
		flags, next := r.list.Items[at].Get("flags").Items, r.Steps[min(at+1, len(r.Steps)-1)]
		precedesTest := at < len(r.Steps)-1 && (next.Code == "TS" || next.isRepair)
		if len(flags) > 1 || flags[0].Text != repairFlag || step.Code != "US" || !precedesTest {
			message := "the only flag is " + repairFlag + ", on a US that repairs the TS after it"
			r.refuse(at, "flags", message, "it should be []")
		}
	}
	tripped := breakerOf(step.Code, step.Reason)
	switch {
	case step.Status == halted && strings.TrimSpace(step.Reason) == "":
		r.refuse(at, "reason", "a halted step has a reason", "")
	case step.Status == skipped && (step.Code != "US" || at == 0 || r.Steps[at-1].Code != "AS"):
		r.refuse(at, "status", "only a US directly after AS can be skipped", "")
	case step.Status == skipped && spelling(step.Reason) != "clean":
		r.refuse(at, "reason", "US is skipped only if the audit is clean", `it should be "CLEAN"`)
	case step.Status == halted || step.Status == skipped || step.Reason == "":
	case step.Status == completed && tripped != nil && tripped.pickUp == nextStep:
		// The reviewed audit counts as done, and keeps its reason.
	case step.Status == completed && tripped != nil:
		r.refuse(at, "status", "its reason "+quote(step.Reason)+" trips the circuit breaker of "+step.Code,
			`it should be "halted", and the steps after it "pending"`)
	default:
		r.refuse(at, "reason", "a "+step.Status+" step has no reason", "it should be null")
	}
}

// checkOrder demands finished steps, then at most one that halted, then only pending ones.
func (r *recordedSteps) checkOrder() {
	stop := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Status == halted || s.Status == pending })
	if stop < 0 {
		return
	}
	ran := slices.IndexFunc(r.Steps[stop+1:], func(s Step) bool { return s.Status != pending })
	if ran < 0 {
		return
	}
	stopped, at := r.Steps[stop], stop+1+ran
	why := stopped.Code + " before it is " + stopped.Status
	if stopped.Status == halted && breakerOf(stopped.Code, stopped.Reason) != nil {
		why = r.Steps[at].Code + " cannot run past the circuit breaker that " + stopped.Code +
			" tripped with " + quote(stopped.Reason)
	}
	r.refuse(at, "status", why, `steps run in order, so every one after `+stopped.Code+` should be "pending"`)
}

// follow compares the steps, less those that repairs added, with the plan that origin gives.
func (r *recordedSteps) follow(plan []Step, origin string) {
	var own []int
	for at := range r.Steps {
		if !r.Steps[at].isRepair {
			own = append(own, at)
		}
	}
	if !slices.EqualFunc(own, plan, func(at int, planned Step) bool { return r.Steps[at].Code == planned.Code }) {
		listed := strings.Join(project(own, func(at int) string { return r.Steps[at].Code }), " ")
		r.faults = append(r.faults, Fault{
			Span: brief(r.list), Key: r.key, Value: listed,
			Message: "the steps are " + quote(listed) + ", but " + origin + " plans " + spell(plan),
			Help:    "every planned step is listed in order, even one that never ran",
		})
		return
	}
	for i, at := range own {
		compare := func(key, planned string) {
			name, value := r.field(at, key)
			r.want(name, value, planned, origin+" plans "+spell(plan[i:i+1]))
		}
		compare("min", plan[i].Min)
		compare("mode", plan[i].Mode)
		// A resume gives the skill's name to a step that has none.
		if plan[i].Target != "" || !namesSkill(plan[i].Code) {
			compare("target", plan[i].Target)
		}
	}
}

// namesSkill reports whether a code's target is an existing skill.
func namesSkill(code string) bool {
	workflow := WorkflowOf(code)
	return workflow != nil && workflow.input == skillInput && code != "CS"
}

// chain returns the steps with the first name for their skill that is known.
func (r *recordedSteps) chain(runID string, names ...*document.Value) *Chain {
	r.RunID = runID
	for _, name := range names {
		if values := name.Each(); r.Skill == "" && len(values) > 0 {
			r.Skill = values[0].Text
		}
	}
	step := find(r.Steps, func(s Step) bool { return namesSkill(s.Code) && s.Target != "" })
	if step != nil && r.Skill == "" {
		r.Skill = step.Target
	}
	return &r.Chain
}

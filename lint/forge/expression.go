package forge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Step is one workflow of a plan, or of a run. What is not set is "".
type Step struct {
	// Min is in decimal digits, since nothing bounds it.
	Code, Min, Mode, Target string
	Status, Reason          string
	// Span is the step's word in an expression, or its reason in a record.
	Span source.Span

	// ignoredMin is set for a min:N that the workflow does not take.
	ignoredMin bool
	isRepair   bool
}

// String writes the step as an expression would.
func (s Step) String() string {
	if s.Min != "" {
		return s.Code + "[min:" + s.Min + "]"
	}
	if value := cmp.Or(s.Mode, s.Target); value != "" {
		return s.Code + "[" + value + "]"
	}
	return s.Code
}

func spell(steps []Step) string {
	return lint.Shorten(strings.Join(project(steps, Step.String), " "))
}

// Argument is an input of a plan's first workflow.
type Argument struct{ Name, Value string }

// Plan is what an expression asks for. The spans of its faults are in the expression.
type Plan struct {
	Alias     string
	Arguments []Argument
	Steps     []Step
	// Errors keep the expression from running.
	Errors []Fault
	// Advice is about how a runnable expression starts: a deprecated alias, or a first workflow without its input.
	Advice []Fault
}

// Runnable reports whether Skill Forge would start the plan.
func (p *Plan) Runnable() bool { return len(p.Errors) == 0 }

func wordFault(key string, word document.Piece, message, help string) Fault {
	return Fault{Span: word.Span, Key: key, Value: word.Text, Message: message, Help: help}
}

func (p *Plan) refuse(key string, word document.Piece, message, help string) {
	p.Errors = append(p.Errors, wordFault(key, word, message, help))
}

// Parse reads a pipeline expression.
func Parse(expression string) *Plan {
	p := &Plan{}
	words, pin := p.takeFlags(split(expression))
	lead := 0
	if len(words) > 1 && strings.EqualFold(words[0].Text, "SF") {
		lead = 1
	}
	switch {
	case len(words) == 0 && p.Runnable():
		p.refuse("empty", document.Piece{Span: source.Span{End: len(expression)}}, "the expression names no workflow",
			"give codes, as in `QS[hono] TS EX`, or an alias: "+lint.Choices(aliasNames()))
	case len(words) == 0:
	case isAlias(words[lead].Text):
		p.addCodes(words[:lead])
		p.expand(words[lead], words[lead+1:])
	default:
		p.addCodes(words)
		p.checkFirstInput()
	}
	if pin != "" {
		p.Arguments = append(p.Arguments, Argument{"pin", pin})
	}
	slices.SortStableFunc(p.Errors, func(a, b Fault) int { return a.Span.Start - b.Span.Start })
	return p
}

func isAlias(word string) bool {
	name := strings.ToLower(word)
	return aliasOf(name) != nil || name == deprecatedAlias || name == removedAlias
}

// takeFlags returns the words that are no flags, and the value of --pin.
func (p *Plan) takeFlags(words []document.Piece) (rest []document.Piece, pin string) {
	for at := 0; at < len(words); at++ {
		word := words[at]
		name, value, joined := strings.Cut(word.Text, "=")
		switch {
		case !strings.HasPrefix(word.Text, "-"):
			rest = append(rest, word)
			continue
		case word.Text == "--headless" || word.Text == "-H":
			continue
		case name != "--pin":
			help := "it takes only --pin VERSION and --headless"
			if name == "--threshold" {
				help = "write the threshold as `TS[min:N]`"
			}
			p.refuse("flag", word, "a pipeline does not take the flag "+quote(name), help)
			continue
		}
		if !joined && at+1 < len(words) && !strings.HasPrefix(words[at+1].Text, "-") {
			at++
			value, word.Span.End = words[at].Text, words[at].Span.End
		}
		switch {
		case value == "":
			p.refuse("flag", word, "--pin has no value", "write `--pin VERSION`")
		case pin != "":
			p.refuse("flag", word, "--pin is given twice", "keep one of them")
		default:
			pin = value
		}
	}
	return rest, pin
}

func (p *Plan) expand(word document.Piece, arguments []document.Piece) {
	name := strings.ToLower(word.Text)
	switch name {
	case removedAlias:
		help := "use `" + aliasOf(successorAlias).usage() + "`"
		p.refuse("alias", word, "the alias "+quote(word.Text)+" was removed", help)
		return
	case deprecatedAlias:
		name = successorAlias
		p.Advice = append(p.Advice, wordFault("alias", word, "the alias "+quote(word.Text)+" is deprecated",
			"write "+name+", which it stands for"))
	}
	a := aliasOf(name)
	p.Alias = name
	for _, step := range a.steps() {
		step.Span = word.Span
		p.Steps = append(p.Steps, step)
	}
	for i, argument := range arguments[:min(len(arguments), len(a.arguments))] {
		p.Arguments = append(p.Arguments, Argument{a.arguments[i], argument.Text})
	}
	switch given := len(arguments); {
	case given < len(a.arguments):
		missing := strings.Join(a.arguments[given:], " and ")
		p.refuse("argument", word, name+" lacks its "+missing, "write `"+a.usage()+"`")
	case given > len(a.arguments):
		surplus := arguments[len(a.arguments)]
		surplus.Span.End = arguments[given-1].Span.End
		taken := lint.Count(len(a.arguments), "argument")
		p.refuse("argument", surplus, name+" takes "+taken+", so "+quote(surplus.Text)+" is left over",
			"write `"+a.usage()+"`, with quotes around a value that holds a space; codes cannot follow an alias")
	}
}

func (a *alias) steps() []Step {
	var plan Plan
	plan.addCodes(split(a.expansion))
	return plan.Steps
}

func (p *Plan) addCodes(words []document.Piece) {
	for at := 0; at < len(words); at++ {
		word := words[at]
		letters, bracket, opened := strings.Cut(word.Text, "[")
		value, after, closed := strings.Cut(bracket, "]")
		workflow := WorkflowOf(asciiUpper(letters))
		switch {
		case workflow == nil:
			help, isMistypedAlias := unknownCodeHelp(letters)
			p.refuse("code", word, "unknown workflow code "+quote(cmp.Or(letters, word.Text)), help)
			if isMistypedAlias {
				return // what follows are its arguments
			}
		case opened && !closed && at+1 < len(words) && onlyClosesBracket(words[at+1].Text):
			at++
			word.Span.End = words[at].Span.End
			p.refuse("bracket", word, "a space splits the bracket of "+workflow.Code+" into two words",
				"delete the space; a target that needs one goes in quotes, with its code")
		case opened && !closed:
			p.refuse("bracket", word, "the bracket of "+quote(word.Text)+" is not closed",
				"end it with `]`; a bracket holds no space")
		case after != "":
			p.refuse("bracket", word, quote(after)+" follows the bracket of "+workflow.Code,
				"a code takes one bracket with one value, and a space comes after it")
		default:
			p.addStep(workflow, value, word)
		}
	}
}

// asciiUpper leaves alone the letters, such as ſ, that Unicode would turn into those of a code.
func asciiUpper(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, text)
}

func unknownCodeHelp(word string) (help string, isAliasLike bool) {
	name := strings.ToLower(word)
	if isAlias(name) {
		return "an alias comes first, and takes its arguments after it without a bracket", true
	}
	if nearest, found := suggest.Nearest(name, aliasNames(), 2); found {
		return "did you mean `" + aliasOf(nearest).usage() + "`?", true
	}
	if named := find(workflows, func(w Workflow) bool { return w.Name == name }); named != nil {
		return "its code is " + named.Code, false
	}
	if slices.Contains([]string{"ki", "ws", "campaign"}, name) {
		return "it is an entry of the menu, and runs on its own", false
	}
	return "the codes are " + strings.Join(codes(), " ") + "; a target goes in a bracket, as in `QS[hono]`", false
}

func (p *Plan) addStep(workflow *Workflow, value string, word document.Piece) {
	step := Step{Code: workflow.Code, Span: word.Span}
	rest, startsWithMin := strings.CutPrefix(asciiUpper(value), "MIN")
	digits, hasColon := strings.CutPrefix(rest, ":")
	rest = strings.TrimSpace(rest)
	switch {
	case startsWithMin && hasColon && schema.IsDigits(digits) && workflow.takesMin:
		step.Min = cmp.Or(strings.TrimLeft(digits, "0"), "0")
	case startsWithMin && hasColon && schema.IsDigits(digits):
		step.ignoredMin = true
	case startsWithMin && (rest == "" || rest[0] == ':' || rest[0] == '='):
		p.refuse("bracket", word, "the threshold "+quote(value)+" is malformed",
			"write `min:` and a whole number, as in `TS[min:80]`")
	case asciiUpper(value) == "AUTO":
		step.Mode = "auto"
	default:
		step.Target = value
	}
	p.Steps = append(p.Steps, step)
}

func (p *Plan) checkFirstInput() {
	first := find(p.Steps, func(s Step) bool { return s.Code != "SF" })
	if first == nil || !p.Runnable() {
		return
	}
	workflow, word := WorkflowOf(first.Code), document.Piece{Text: first.Code, Span: first.Span}
	message := first.Code + " leads the chain without its input, so a headless run stops before it starts"
	help := "give it in a bracket: `" + first.Code + "[<" + workflow.input + ">]`"
	switch {
	case first.Code == "BS":
		help = "a bracket cannot hold both of its inputs: write `" + aliasOf("forge").usage() + "`"
	case workflow.manyInputs:
		help = "a bracket cannot hold its inputs: run " + first.Code + " on its own"
	case workflow.input == "" || first.Target != "":
		return
	case first.Code == "CS":
		message = "CS leads the chain without a skill name, so a headless run works only if there is just one brief"
	case first.Min+first.Mode != "":
		help += ", which then cannot hold min or auto too"
	}
	p.Advice = append(p.Advice, wordFault("first-input", word, message, help))
}

func onlyClosesBracket(word string) bool {
	return !strings.Contains(word, "[") && strings.HasSuffix(word, "]")
}

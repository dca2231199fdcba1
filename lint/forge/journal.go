package forge

import (
	"slices"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// The layouts of a time in a field, in a run's id and in a file's name.
const (
	fieldTime = "2006-01-02T15:04:05Z"
	runIDTime = "20060102T150405Z"
	nameTime  = "20060102-150405"
)

const runFolderPrefix = "skf-forger-"

var journalShape = recordShape("journal")

// IsJournal tells Skill Forge's journal from other projects' files of the same name.
// root is nil if the text does not parse.
func IsJournal(path, text string, root *document.Value) bool {
	return strings.HasPrefix(source.Base(source.Parent(path)), runFolderPrefix) ||
		HasKeys(root, "journal_version", "run_id", "steps") ||
		root == nil && Mentions(text, "journal_version", "run_id")
}

// Mentions reports whether a text that does not parse spells all the keys.
func Mentions(text string, keys ...string) bool {
	text = strings.ReplaceAll(text, "\x00", "") // without its NULs, UTF-16 reads as ASCII
	return !slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(text, `"`+key+`"`) })
}

// CheckJournal returns a journal's faults, but not those of its invocation; and its chain, if the steps are sound.
func CheckJournal(path string, root *document.Value) ([]Fault, *Chain) {
	const help = "only Skill Forge writes a journal: restore it from git, or delete its folder to discard the chain"
	j := &judge{help: help}
	version := root.Get("journal_version")
	if version != nil && version.Style == document.Plain && schema.IsDigits(version.Text) && version.Text != "1" {
		j.add("journal_version", version, "only version 1 is known",
			"if Skill Forge wrote it, update wisk-lint or exclude the file")
		return j.faults, nil
	}
	if !j.fits(journalShape(), root) {
		return j.faults, nil
	}
	checkJournalTimes(j, path, root)
	checkHistory(j, root.Get("history"))
	steps := readSteps(j, "steps", root.Get("steps"))
	if !steps.areSound() {
		return j.faults, nil
	}
	if stopped := steps.Halted(); stopped != nil {
		j.want("status", root.Get("status"), halted, stopped.Code+" is halted")
	} else {
		j.want("status", root.Get("status"), "running", "no step is halted")
	}
	if plan := Parse(root.Get("invocation").Text); plan.Runnable() {
		j.want("alias", root.Get("alias"), plan.Alias, "the invocation gives another")
		checkArguments(j, root.Get("args"), plan.Arguments)
		steps.follow(plan.Steps, "the invocation")
	}
	data := root.Get("data")
	missed := map[string]bool{"": true}
	for _, step := range steps.Steps {
		name := WorkflowOf(step.Code).hands
		if step.Status == completed && !missed[name] && data.Get(name).Unset() {
			missed[name] = true
			j.lacks("data."+name, data, ", although the completed "+step.Code+" hands it on")
		}
	}
	chain := steps.chain(root.Get("run_id").Text, data.Get("skill_name"), root.Get("args").Get("skill_name"))
	return j.faults, chain
}

// time reads a field that holds a time.
func (j *judge) time(key string, value *document.Value) (moment time.Time, valid bool) {
	moment, err := time.Parse(fieldTime, value.Text)
	if valid = err == nil && len(value.Text) == len(fieldTime); !valid {
		j.add(key, value, "that is no UTC time in seconds", "write it as in 2026-10-01T12:00:00Z")
	}
	return moment, valid
}

// runStart reads the time in the id of a chain.
func (j *judge) runStart(id *document.Value) (start time.Time, valid bool) {
	const suffixLength = 8
	stamp, suffix, _ := strings.Cut(id.Text, "-")
	start, err := time.Parse(runIDTime, stamp)
	if valid = err == nil && len(stamp) == len(runIDTime) && len(suffix) == suffixLength && isHex(suffix); !valid {
		j.add("run_id", id, "a chain's id is its start time and 8 lower-case hex digits",
			"write it as in 20261001T120000Z-0a1b2c3d")
	}
	return start, valid
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

func checkJournalTimes(j *judge, path string, root *document.Value) {
	id := root.Get("run_id")
	start, hasStart := j.runStart(id)
	folderID, isRunFolder := strings.CutPrefix(source.Base(source.Parent(path)), runFolderPrefix)
	if isRunFolder && hasStart && folderID != id.Text {
		j.add("run_id", id, "its folder is that of the run "+quote(folderID),
			"Skill Forge cleans up only the folder "+runFolderPrefix+id.Text+": rename it")
	}
	started, hasStarted := j.time("started_at", root.Get("started_at"))
	if hasStart && hasStarted {
		j.want("started_at", root.Get("started_at"), start.Format(fieldTime), "run_id holds another time")
		started = start
	}
	if updated, valid := j.time("updated_at", root.Get("updated_at")); valid && updated.Before(started) {
		j.add("updated_at", root.Get("updated_at"), "the chain started later", "")
	}
}

func checkArguments(j *judge, recorded *document.Value, given []Argument) {
	for _, argument := range given {
		if value := recorded.Get(argument.Name); value == nil {
			j.lacks("args."+argument.Name, recorded, ", although the invocation gives "+quote(argument.Value))
		} else {
			j.want("args."+argument.Name, value, argument.Value, "the invocation gives another")
		}
	}
	for i := range recorded.Items {
		value := &recorded.Items[i]
		if !slices.ContainsFunc(given, func(a Argument) bool { return a.Name == value.Key }) {
			j.add("args."+value.Key, value, "the invocation does not give it", "delete the key")
		}
	}
}

func checkHistory(j *judge, history *document.Value) {
	for at := range history.Items {
		field := history.Items[at].Get
		code, reason := field("code").Text, field("reason").Text
		j.time(item("history", at, "at"), field("at"))
		switch tripped := breakerOf(code, reason); {
		case WorkflowOf(code) == nil:
			j.add(item("history", at, "code"), field("code"), "no workflow has that code", "")
		case tripped == nil:
			j.want(item("history", at, "repair"), field("repair"), "",
				"a halt of "+code+" with "+quote(reason)+" has no repair")
		case tripped.pickUp == noResume:
			j.add(item("history", at, "reason"), field("reason"),
				"a chain cannot be resumed past that circuit breaker of "+code, "")
		default:
			j.want(item("history", at, "repair"), field("repair"), tripped.repair,
				"a halt of "+code+" with "+quote(reason)+" has another repair")
		}
	}
}

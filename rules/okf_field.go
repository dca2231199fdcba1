package rules

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

var _ = register(lint.Rule{
	ID: "okf/field", Severity: lint.Warning,
	Summary: "One of OKF's own fields is malformed, or a cited footnote matches no source and has no definition.",
	Reason: "Readers derive trust and freshness from `sources`, `generated`, `verified`, `stale_after`, " +
		"`status`, `tags` and an Attested Computation's contract. A malformed one is silently ignored. " +
		"A time has an offset; OKF 0.2 takes no date alone, and 0.3 only RFC 3339 or a date. " +
		"In OKF 0.1, all of these keys but `tags` are free.",
	Fix: "Writes a time in full, if it names one instant. A date becomes the start of that day in UTC.",
	OnFile: func(p *lint.FilePass) {
		if p.Type == "" {
			return
		}
		c := fieldChecker{p}
		for i := 0; p.HasOtherFields() && i < len(p.Front.Items); i++ {
			field := &p.Front.Items[i]
			isWisks := p.Definition != nil && p.Definition.Properties[field.Key] != nil
			if !field.Unset() && !isWisks {
				c.field(field)
			}
		}
		if !p.HasTrustFields() {
			return
		}
		if p.Type == "Attested Computation" {
			c.computation()
		}
		c.footnotes()
	},
})

type fieldChecker struct{ *lint.FilePass }

func (c fieldChecker) complain(name string, value *document.Value, complaint lint.Phrase, help string) {
	c.Report(lint.Finding{
		Place:   c.At(name, value.Place()),
		Value:   complaint.Code,
		Message: name + " " + complaint.Text,
		Help:    help,
	})
}

func (c fieldChecker) field(field *document.Value) {
	if field.Key != "tags" && !c.HasTrustFields() {
		return
	}
	switch field.Key {
	case "tags":
		for _, tag := range field.Each() {
			c.text("tags", &tag)
		}
	case "stale_after":
		c.timestamp(field.Key, field)
	case "usage_window":
		c.window(field.Key, field)
	case "status":
		known := []string{"draft", "stable", "deprecated"}
		if !c.Wisk && c.Version != "" && !slices.Contains(known, field.Text) {
			complaint := lint.Phrase{
				Text: "is " + describe(field) + ", which OKF does not define",
				Code: "is " + describeCode(field) + ", which OKF does not define",
			}
			c.complain("status", field, complaint, "use "+lint.Choices(known))
		}
	case "generated":
		c.event(field.Key, field, "by")
	case "verified":
		for _, event := range field.Each() {
			c.event(field.Key, &event, "by", "at")
		}
	case "sources":
		c.sources(field)
	}
}

// describe shows a value in a message: text in quotes, anything else by its shape.
func describe(value *document.Value) string {
	if value.Kind == document.Text {
		return quote(value.Text)
	}
	return value.Shape()
}

// describeCode is describe for a finding's Value, and is frozen.
func describeCode(value *document.Value) string {
	if value.Kind == document.Text {
		return lint.QuoteCode(value.Text)
	}
	return value.ShapeCode()
}

// mapping reports whether a value is a mapping, and complains of each of the keys that it lacks.
func (c fieldChecker) mapping(name string, value *document.Value, required ...string) bool {
	if value.Kind != document.Map {
		complaint := lint.Phrase{
			Text: "holds " + describe(value) + ", not a mapping",
			Code: "holds " + describeCode(value) + ", not a mapping",
		}
		c.complain(name, value, complaint, mappingHelp(value, required))
		return false
	}
	for _, key := range required {
		if value.Get(key).Unset() {
			complaint := lint.Phrase{
				Text: "has an entry without " + key,
				Code: "has an entry without " + key,
			}
			c.complain(name, value, complaint, missingKeyHelp(value, key))
		}
	}
	return true
}

func mappingHelp(value *document.Value, required []string) string {
	if instant, isTime := schema.ParseOKFTime(value.String()); isTime && required[0] == "by" {
		return "write it as `{ by: ..., at: " + instant.Format(time.RFC3339Nano) + " }`, with who did it"
	}
	return "write it as `{ " + strings.Join(required, ": ..., ") + ": ... }`"
}

func missingKeyHelp(mapping *document.Value, key string) string {
	for _, other := range []string{"url", "uri", "path", "link"} {
		if key == "resource" && mapping.Get(key) == nil && !mapping.Get(other).Blank() {
			return "rename `" + other + "` to `resource`"
		}
	}
	return "add `" + key + "`"
}

func (c fieldChecker) text(name string, value *document.Value) bool {
	if !value.Unset() && value.Kind != document.Text {
		complaint := lint.Phrase{
			Text: "holds " + value.Shape() + ", not text",
			Code: "holds " + value.ShapeCode() + ", not text",
		}
		c.complain(name, value, complaint, "write one plain value, in quotes if it holds `: `")
	}
	return !value.Unset() && value.Kind == document.Text
}

func (c fieldChecker) actor(name string, value *document.Value) {
	text := strings.TrimSpace(value.String())
	if at := strings.IndexAny(text, ":/"); c.text(name, value) && (at <= 0 || at == len(text)-1) {
		complaint := lint.Phrase{
			Text: quote(value.Text) + " is not an actor",
			Code: lint.QuoteCode(value.Text) + " is not an actor",
		}
		c.complain(name, value, complaint, "write `producer/version`, `human:id` or `process:id`")
	}
}

func (c fieldChecker) event(name string, event *document.Value, required ...string) {
	if c.mapping(name, event, required...) {
		c.actor(name+".by", event.Get("by"))
		c.timestamp(name+".at", event.Get("at"))
	}
}

func (c fieldChecker) window(name string, window *document.Value) {
	if !window.Unset() && c.mapping(name, window, "from", "to") {
		c.timestamp(name+".from", window.Get("from"))
		c.timestamp(name+".to", window.Get("to"))
	}
}

func (c fieldChecker) sources(field *document.Value) {
	ids := map[string]bool{}
	for _, entry := range field.Each() {
		if !c.mapping("sources", &entry, "resource") {
			continue
		}
		c.text("sources.resource", entry.Get("resource"))
		c.actor("sources.author", entry.Get("author"))
		c.timestamp("sources.last_modified", entry.Get("last_modified"))
		c.window("sources.usage_window", entry.Get("usage_window"))
		if count := entry.Get("usage_count"); c.text("sources.usage_count", count) {
			if _, err := strconv.ParseUint(count.Text, 10, 64); err != nil {
				complaint := lint.Phrase{
					Text: quote(count.Text) + " is not a count",
					Code: lint.QuoteCode(count.Text) + " is not a count",
				}
				c.complain("sources.usage_count", count, complaint, "write a whole number")
			}
		}
		if id := entry.Get("id"); c.text("sources.id", id) {
			if ids[id.Text] {
				complaint := lint.Phrase{
					Text: quote(id.Text) + " is used twice",
					Code: lint.QuoteCode(id.Text) + " is used twice",
				}
				const help = "give each source its own id, so that a footnote cites one of them"
				c.complain("sources.id", id, complaint, help)
			}
			ids[id.Text] = true
		}
	}
}

func (c fieldChecker) computation() {
	if c.Front.Get("runtime").Unset() {
		c.Report(lint.Finding{
			Place:   c.At("runtime", c.TypeLine()),
			Message: "the Attested Computation has no runtime",
			Help:    "add one, as in `runtime: bigquery`",
		})
	}
	c.text("runtime", c.Front.Get("runtime"))
	for _, parameter := range c.Front.Get("parameters").Each() {
		c.parameter(&parameter)
	}
	for _, key := range []string{"executor", "attester"} {
		if value := c.Front.Get(key); !value.Unset() {
			c.mapping(key, value, "resource")
		}
	}
	if !c.text("computation", c.Front.Get("computation")) && len(c.Markdown().CodeBlocks) == 0 {
		c.Report(lint.Finding{
			Place:   c.At("computation", c.TypeLine()),
			Message: "the Attested Computation has no computation",
			Help:    "add a code block under `# Computation`, or a `computation` path",
		})
	}
}

func (c fieldChecker) parameter(parameter *document.Value) {
	required := parameter.Get("required")
	if !c.mapping("parameters", parameter, "name", "type") || !c.text("parameters.required", required) {
		return
	}
	if !strings.EqualFold(required.Text, "true") && !strings.EqualFold(required.Text, "false") {
		complaint := lint.Phrase{
			Text: "is " + quote(required.Text),
			Code: "is " + lint.QuoteCode(required.Text),
		}
		c.complain("parameters.required", required, complaint, "use true or false")
	}
}

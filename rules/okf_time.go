package rules

import (
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

// timestamp is the part of okf/field that checks a time.
func (c fieldChecker) timestamp(name string, value *document.Value) {
	if !c.text(name, value) {
		return
	}
	instant, form := schema.ReadOKFTime(value.Text)
	fault := c.timeFault(form)
	if fault == "" {
		return
	}
	finding := lint.Finding{
		Place: c.At(name, value.Place()),
		// Baselines store this wording, so it stays the same for every fault.
		Value:   lint.QuoteCode(value.Text) + " is not a real date, or a time with an offset",
		Message: name + " " + quote(value.Text) + " " + fault,
		Help:    "write a time with its offset, as in 2026-06-30T14:00:00Z",
	}
	if form != schema.NoInstant {
		inFull := instant.Format(time.RFC3339Nano)
		edits := value.Replace(inFull)
		if edits != nil && value.Style == document.Plain {
			edits[0].Text = inFull // without quotes, it stays a time for other YAML readers
		}
		finding.Help = "write it as " + inFull
		finding.Fix = lint.Edits(edits)
	}
	c.Report(finding)
}

// timeFault is "" if the bundle's version takes a form. One that declares none may use those of any version.
func (c fieldChecker) timeFault(form schema.TimeForm) string {
	switch {
	case form == schema.NoInstant:
		return "is not a real time with an offset"
	case form == schema.DateAlone && c.Strict():
		return "is a date alone, and OKF 0.2 wants a time with an offset"
	case form == schema.OtherISO8601 && c.Lenient():
		return "is not in the form of RFC 3339, which OKF 0.3 wants"
	case form == schema.Nonstandard:
		return "is not in the form of ISO 8601"
	}
	return ""
}

package rules

import (
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// timestampFields returns every timestamp of Wisk's types. Each says when something happened.
var timestampFields = sync.OnceValue(func() []bundle.TypeField {
	var fields []bundle.TypeField
	for _, definition := range assets.Types() {
		for _, name := range definition.FieldNames() {
			if definition.Properties[name].Format == "wisk-timestamp" {
				field := bundle.TraitField(definition.Title, name)
				fields = append(fields, bundle.TypeField{Type: definition.Title, Field: field})
			}
		}
	}
	return fields
})

var _ = register(lint.Rule{
	ID: "run/future", Severity: lint.Error, MarksField: true,
	Summary: "A record's timestamp is more than a day ahead.",
	Reason: "Wisk picks the next session by counting the records that are newer than the last one. Records from the " +
		"future always count, so it keeps picking wiki sessions. `SOURCE_DATE_EPOCH` sets the clock.",
	OnWisk: func(p *lint.BundlePass) {
		const leeway = 24 * time.Hour // for a local time that is written as UTC
		for _, timestamp := range timestampFields() {
			for _, r := range p.OfType(timestamp.Type) {
				instant, isValid := r.Time(timestamp.Field)
				if !isValid || p.Clock.HasReached(instant.Add(-leeway)) {
					continue
				}
				written := r.Text(timestamp.Field)
				p.Report(lint.Finding{
					Place: lint.At(r, timestamp.Field),
					Value: written,
					Message: "`" + timestamp.Field.Name() + "` is " + quote(written) +
						", more than a day in the future",
					Help: "give the time at which it happened; `date -u +%FT%TZ` prints the present one",
				})
			}
		}
	},
})

package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

var _ = register(lint.Rule{
	ID: "schema/declared", Severity: lint.Error, Folds: "also named here", MarksField: true,
	Summary: "A record breaks what your team declared for its type or its path: a JSON Schema in the config, " +
		"the required fields of its spec document, or the columns of its `.schema.sql`.",
	Reason: "Wisk's own types have built-in schemas; this holds yours to the same standard. " +
		"SQL is read and never run, and a statement that is not understood is one note. " +
		"A spec document or SQL file that cannot be read is an error, since its declarations would not apply.",
	OnFile: func(p *lint.FilePass) {
		if p.Front == nil || bundle.IsReserved(p.Path) {
			return
		}
		for _, breach := range p.Declared.Check(p.Type, p.Path, p.Definition != nil, p.Front) {
			if p.Type == "" && breach.Field() == "type" && mustBeConcept(p) {
				continue // okf/type has said so
			}
			if breach.Unchecked != nil {
				p.Report(uncheckedRecord(p, breach))
				continue
			}
			if slices.ContainsFunc(p.Violations, func(v schema.Violation) bool { return v.Field() == breach.Field() }) {
				continue // the built-in schema has said so
			}
			name, span := breach.Field(), breach.Value.Place()
			if breach.Value == p.Front {
				span = p.TypeLine()
			}
			help := "correct the record, so that it meets " + breach.DeclaredIn
			finding := lint.Finding{Place: p.At(name, span), Help: help}
			switch {
			case breach.Missing != "":
				finding.Message = fmt.Sprintf("%s has no %s", lint.Shorten(cmp.Or(p.Type, "the document")), name)
			case name == "":
				finding.Value = breach.Location
				finding.Message = "the record breaks its schema: " + lint.Shorten(breach.Message)
			default:
				finding.Value = breach.Value.Canonical()
				finding.Message = name + " is " + describe(breach.Value) + ": " + lint.Shorten(breach.Message)
			}
			p.Report(finding)
		}
	},
	OnBundle: func(p *lint.BundlePass) {
		reportUnreadableDeclarations(p)
		for path, unread := range p.Declared.Unread {
			p.Report(lint.Finding{
				Place: lint.AtSpan(path, "", unread.Span), Value: unread.Code, FormerValue: unread.Message,
				AtMost:  lint.Note,
				Message: "part of this file is not checked against: " + unread.Message,
				Help:    "declare columns and keys with plain CREATE TABLE statements",
			})
		}
	},
})

func uncheckedRecord(p *lint.FilePass, breach schema.Breach) lint.Finding {
	return lint.Finding{
		Place: p.At("", p.TypeLine()), Value: "limit",
		Message: "the record is not checked against its schema: " + breach.Unchecked.Error(),
		Help:    "flatten its values, or let only one alternative in " + breach.DeclaredIn + " lead to each $ref",
	}
}

func reportUnreadableDeclarations(p *lint.BundlePass) {
	for _, file := range p.Declared.Unreadable {
		if file.IfUsed != "" && !slugsInUse.Of(p.Bundle)[file.IfUsed] {
			continue
		}
		finding := problemFinding(file.Path, file.Problem)
		finding.Message = "the declarations in this file cannot be read: " + finding.Message
		finding.Value = "unreadable"
		finding.Fix = nil // --fix changes only the documents of a bundle
		p.Report(finding)
	}
}

var slugsInUse = bundle.Derive(func(b *bundle.Bundle) map[string]bool {
	slugs := map[string]bool{}
	for _, r := range b.Records {
		slugs[schema.TypeSlug(r.Type)] = true
	}
	return slugs
})

var _ = register(lint.Rule{
	ID: "schema/key", Severity: lint.Error, MarksField: true,
	Summary: "A `PRIMARY KEY`, `UNIQUE` or `REFERENCES` in the bundle's `okf.schema.sql` is broken.",
	Reason: "Each table is a type and each column a field. A missing value breaks only a primary key. " +
		"In a Wisk bundle `\"\"` is a value, as it is in SQL; elsewhere it is missing.",
	OnBundle: func(p *lint.BundlePass) {
		for recordType, columns := range p.Declared.KeyColumns {
			checkKeyShapes(p, recordType, columns)
		}
		for _, table := range p.Declared.Keys {
			for _, key := range table.Keys {
				if key.Table != "" {
					checkForeignKey(p, table, key)
				} else {
					checkUniqueKey(p, table, key)
				}
			}
		}
	},
})

func checkKeyShapes(p *lint.BundlePass, recordType string, columns []string) {
	for _, r := range p.OfType(recordType) {
		for _, column := range columns {
			if shape := r.Text(bundle.ColumnShape(column)); shape != "" {
				p.Report(lint.Finding{
					Place: lint.AtKey(r, column),
					Value: shape,
					Message: fmt.Sprintf("%s is %s, but a key takes one value",
						lint.Shorten(column), document.ShapeOfCode(shape)),
					Help: "give it one value, as the key in " + p.Declared.KeysFile + " requires",
				})
			}
		}
	}
}

// keyValue returns the values of some columns as one text, and whether the record has them all.
func keyValue(r *bundle.Record, columns []string) (value string, complete bool) {
	parts := make([]string, len(columns))
	for i, column := range columns {
		if !r.Has(bundle.Column(column)) {
			return "", false
		}
		parts[i] = r.Text(bundle.Column(column))
	}
	return quoteAll(parts, ", "), true
}

func quoteAll(texts []string, separator string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = fmt.Sprintf("%q", text)
	}
	return strings.Join(quoted, separator)
}

func keyFinding(p *lint.BundlePass, r *bundle.Record, key sql.Key, value, message, help string) lint.Finding {
	return lint.Finding{
		Place:   lint.AtKey(r, key.Columns[0]),
		Value:   strings.Join(key.Columns, ",") + key.Table + value,
		Message: message,
		Help:    help,
		Related: []lint.Related{{
			Place:   lint.AtSpan(p.Declared.KeysFile, "", key.Span),
			Message: "the key is declared here",
		}},
	}
}

func checkUniqueKey(p *lint.BundlePass, table sql.Table, key sql.Key) {
	columns := strings.Join(key.Columns, ", ")
	first := map[string]*bundle.Record{}
	for _, r := range p.OfType(table.Name) {
		value, complete := keyValue(r, key.Columns)
		at := slices.IndexFunc(key.Columns, func(column string) bool {
			return strings.TrimSpace(r.Text(bundle.Column(column))) == "" && !r.Has(bundle.ColumnShape(column))
		})
		switch {
		case key.Primary && at >= 0:
			blank := key.Columns[at]
			message := fmt.Sprintf("%s has no %s, which is in its primary key", table.Name, blank)
			finding := keyFinding(p, r, key, "", message, "add `"+blank+"`")
			finding.Key = blank
			p.Report(finding)
		case !complete:
		case first[value] == nil:
			first[value] = r
		default:
			message := fmt.Sprintf("another %s has the %s %s", table.Name, columns, lint.Shorten(value))
			finding := keyFinding(p, r, key, value, message, "give one of them another value")
			other := lint.Related{Place: lint.AtKey(first[value], key.Columns[0]), Message: "the other one"}
			finding.Related = slices.Insert(finding.Related, 0, other)
			p.Report(finding)
		}
	}
}

var salvagedFields = bundle.Derive(func(b *bundle.Bundle) (files []map[string]string) {
	for _, r := range b.Records {
		if r.Unreadable {
			files = append(files, b.Read(r.Path).Salvage())
		}
	}
	return files
})

func checkForeignKey(p *lint.BundlePass, table sql.Table, key sql.Key) {
	targets := map[string]bool{}
	for _, r := range p.OfType(key.Table) {
		value, _ := keyValue(r, key.Targets)
		targets[value] = true
	}
	unreadable := map[string]bool{}
	for _, fields := range salvagedFields.Of(p.Bundle) {
		if strings.HasPrefix(key.Table, fields["type"]) && fields[key.Targets[0]] != "" {
			unreadable[fields[key.Targets[0]]] = true
		}
	}
	// Managed and pruned records are known by their ids alone, and one that does not parse by the first word of
	// each field.
	mayBeElsewhere := func(text string) bool {
		target := p.ByID(text, key.Table)
		word, _, _ := strings.Cut(text, " ")
		return target != nil && target.Origin != bundle.Tracked && key.Targets[0] == "id" || unreadable[word]
	}
	for _, r := range p.OfType(table.Name) {
		value, complete := keyValue(r, key.Columns)
		if complete && !targets[value] && !mayBeElsewhere(r.Text(bundle.Column(key.Columns[0]))) {
			columns := strings.Join(key.Targets, ", ")
			message := fmt.Sprintf("no %s has the %s %s", key.Table, columns, lint.Shorten(value))
			p.Report(keyFinding(p, r, key, value, message, "correct the value, or add that "+key.Table))
		}
	}
}

// Package sql reads the CREATE TABLE statements that declare a type's columns and keys. Nothing is ever run.
package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Type is a column's type: its first word in upper case, and how many [] follow.
type Type struct {
	Name       string
	Dimensions int
}

// Column is one field of a type.
type Column struct {
	Name string
	Type Type
	// NotNull is false for a column with a default, which a record may leave out.
	NotNull bool
}

// Key is a PRIMARY KEY, a UNIQUE constraint or, if Table is set, a foreign key.
type Key struct {
	Columns []string
	Primary bool
	// Table and Targets are what a foreign key references, one target for each column.
	Table   string
	Targets []string
	Span    source.Span
}

// Table is one CREATE TABLE statement.
type Table struct {
	Name    string
	Columns []Column
	Keys    []Key
}

// Error is the first part of a file that was not understood.
type Error struct {
	Span source.Span
	// Code tells the kinds of error apart in fingerprints. It is frozen: users' baselines depend on it.
	Code    string
	Message string
}

// Parse returns the tables that could be read, and the first statement that could not.
func Parse(text string) (tables []Table, unread *Error) {
	all, unread := scan(text)
	for _, statement := range all.split(";") {
		if len(statement) == 0 || statement.startsWith("COMMENT", "ON") {
			continue
		}
		if table, ok := parseTable(statement); ok {
			tables = append(tables, table)
		} else if unread == nil {
			first := statement[0]
			message := fmt.Sprintf("the statement that starts with %s is not a plain CREATE TABLE", first.text)
			unread = &Error{first.span, "statement " + first.text, message}
		}
	}
	return tables, cmp.Or(unread, resolveKeys(tables))
}

func parseTable(t tokens) (table Table, ok bool) {
	if !t.take("CREATE") {
		return table, false
	}
	t.take("OR", "REPLACE")
	if !t.take("TABLE") && !t.take("TEMP", "TABLE") && !t.take("TEMPORARY", "TABLE") {
		return table, false
	}
	t.take("IF", "NOT", "EXISTS")
	table.Name = t.qualifiedName()
	body, found := t.group()
	if !found || table.Name == "" || len(t) > 0 {
		return table, false
	}
	for _, definition := range body.split(",") {
		if len(definition) > 0 && !table.add(definition) {
			return table, false
		}
	}
	return table, true
}

// add reads one column or table constraint.
func (table *Table) add(t tokens) bool {
	span := source.Span{Start: t[0].span.Start, End: t[len(t)-1].span.End}
	if t.take("CONSTRAINT") {
		t.name()
	}
	isPrimary, isForeign := t.take("PRIMARY", "KEY"), t.take("FOREIGN", "KEY")
	if isPrimary || isForeign || t.startsWith("UNIQUE", "(") && t.take("UNIQUE") {
		key := Key{Columns: t.names(), Primary: isPrimary, Span: span}
		if t.take("REFERENCES") {
			key.Table, key.Targets = t.qualifiedName(), t.names()
		}
		table.Keys = append(table.Keys, key)
		return len(key.Columns) > 0 && isForeign == (key.Table != "")
	}
	if t.startsWith("CHECK", "(") {
		return true
	}
	column := Column{Name: t.name()}
	if column.Type.Name = strings.ToUpper(t.name()); column.Type.Name == "" {
		return false
	}
	hasDefault := false
	for own := []string{column.Name}; len(t) > 0; {
		switch {
		case t.take("DEFAULT"), t.take("AS"):
			hasDefault = true
		case !hasDefault && (t.take("[") || t.take("ARRAY", "[") || t.take("ARRAY")):
			column.Type.Dimensions++
		case t.take("NOT", "NULL"):
			column.NotNull = true
		case t.take("PRIMARY", "KEY"):
			table.Keys = append(table.Keys, Key{Columns: own, Primary: true, Span: span})
		case t.take("UNIQUE"):
			table.Keys = append(table.Keys, Key{Columns: own, Span: span})
		case t.take("REFERENCES"):
			key := Key{Columns: own, Table: t.qualifiedName(), Targets: t.names(), Span: span}
			table.Keys = append(table.Keys, key)
			if key.Table == "" {
				return false
			}
		default:
			if _, isGroup := t.group(); !isGroup {
				t = t[1:]
			}
		}
	}
	column.NotNull = column.NotNull && !hasDefault
	table.Columns = append(table.Columns, column)
	return true
}

// longestKeyName bounds the name of a key's column, which is stored with each record.
const longestKeyName = 200

// resolveKeys spells the names in keys as they are declared, since SQL matches them in any letter case and
// frontmatter does not. It drops the keys that cannot be checked, and returns the first of them.
func resolveKeys(tables []Table) (unread *Error) {
	type declaration struct {
		name     string
		spelling map[string]string
		primary  []string
	}
	declared := map[string]declaration{}
	for _, table := range tables {
		d := declaration{name: table.Name, spelling: map[string]string{}}
		for _, column := range table.Columns {
			d.spelling[strings.ToLower(column.Name)] = column.Name
		}
		if at := slices.IndexFunc(table.Keys, func(k Key) bool { return k.Primary }); at >= 0 {
			d.primary = table.Keys[at].Columns
		}
		declared[strings.ToLower(table.Name)] = d
	}
	respell := func(names []string, in declaration) (spelled []string) {
		for _, name := range names {
			spelled = append(spelled, cmp.Or(in.spelling[strings.ToLower(name)], name))
		}
		return spelled
	}
	for i := range tables {
		var usable []Key
		for _, key := range tables[i].Keys {
			target := declared[strings.ToLower(key.Table)]
			if key.Targets == nil && len(target.primary) == len(key.Columns) {
				key.Targets = target.primary
			}
			key.Table, key.Targets = cmp.Or(target.name, key.Table), respell(key.Targets, target)
			key.Columns = respell(key.Columns, declared[strings.ToLower(tables[i].Name)])
			isTooLong := func(name string) bool { return len(name) > longestKeyName }
			switch {
			case key.Table != "" && len(key.Targets) != len(key.Columns):
				const message = "this key does not name one referenced column for each of its own"
				unread = cmp.Or(unread, &Error{key.Span, "key-columns", message})
			case slices.ContainsFunc(slices.Concat(key.Columns, key.Targets), isTooLong):
				message := fmt.Sprintf("this key has a column name of over %d bytes", longestKeyName)
				unread = cmp.Or(unread, &Error{key.Span, "key-name", message})
			default:
				usable = append(usable, key)
			}
		}
		tables[i].Keys = usable
	}
	return unread
}

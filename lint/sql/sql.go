// Package sql reads the CREATE TABLE statements that declare a type's columns and keys. Nothing is ever run.
package sql

import (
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
	Name    string
	Type    Type
	NotNull bool
}

// Key is a PRIMARY KEY, a UNIQUE constraint or, if Table is set, a foreign key.
type Key struct {
	Columns []string
	Primary bool
	// Table and Targets are what a foreign key references. No Targets means that table's primary key.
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
	Span    source.Span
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
			unread = &Error{statement[0].span, fmt.Sprintf("the statement that starts with %s is not a plain CREATE TABLE", statement[0].text)}
		}
	}
	for i := range tables {
		tables[i].spellKeysAsDeclared(tables)
	}
	return tables, unread
}

func parseTable(t tokens) (table Table, ok bool) {
	if !t.take("CREATE") {
		return table, false
	}
	t.take("OR", "REPLACE")
	if !t.take("TABLE") {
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
	isPrimary := t.take("PRIMARY", "KEY")
	if isPrimary || t.startsWith("UNIQUE", "(") && t.take("UNIQUE") || t.take("FOREIGN", "KEY") {
		key := Key{Columns: t.names(), Primary: isPrimary, Span: span}
		if t.take("REFERENCES") {
			key.Table, key.Targets = t.qualifiedName(), t.names()
		}
		table.Keys = append(table.Keys, key)
		return len(key.Columns) > 0
	}
	if t.startsWith("CHECK", "(") {
		return true
	}
	column := Column{Name: t.name()}
	if column.Type.Name = strings.ToUpper(t.name()); column.Type.Name == "" {
		return false
	}
	for own := []string{column.Name}; len(t) > 0; {
		switch {
		case t.take("["):
			column.Type.Dimensions++
		case t.take("NOT", "NULL"):
			column.NotNull = true
		case t.take("PRIMARY", "KEY"):
			table.Keys = append(table.Keys, Key{Columns: own, Primary: true, Span: span})
		case t.take("UNIQUE"):
			table.Keys = append(table.Keys, Key{Columns: own, Span: span})
		case t.take("REFERENCES"):
			table.Keys = append(table.Keys, Key{Columns: own, Table: t.qualifiedName(), Targets: t.names(), Span: span})
		case t.take("DEFAULT", "["):
		default:
			if _, isGroup := t.group(); !isGroup {
				t = t[1:]
			}
		}
	}
	table.Columns = append(table.Columns, column)
	return true
}

// spellKeysAsDeclared resolves the names in keys, which SQL matches in any letter case and frontmatter does not.
func (table *Table) spellKeysAsDeclared(all []Table) {
	respell := func(names []string, in *Table) {
		for i, name := range names {
			if at := slices.IndexFunc(in.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
				names[i] = in.Columns[at].Name
			}
		}
	}
	for i := range table.Keys {
		key := &table.Keys[i]
		respell(key.Columns, table)
		at := slices.IndexFunc(all, func(t Table) bool { return strings.EqualFold(t.Name, key.Table) })
		if at < 0 {
			continue
		}
		key.Table = all[at].Name
		if primary := slices.IndexFunc(all[at].Keys, func(k Key) bool { return k.Primary }); key.Targets == nil && primary >= 0 {
			key.Targets = slices.Clone(all[at].Keys[primary].Columns)
		}
		respell(key.Targets, &all[at])
	}
}

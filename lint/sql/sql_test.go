package sql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

// Each case gives the tables in short, and then the text at which reading first failed.
var cases = map[string]string{
	``: ``,
	"\ufeff-- a; comment\r\ncreate table if not exists main.\"A \"\"b\"\"\" (/* ; */ \"id\" varchar not null,\r\n);": `A "b"(id VARCHAR!)`,
	`CREATE OR REPLACE TEMP TABLE t (a INT[], b INT[3][], c INT ARRAY, d DECIMAL(9, 2))`:                             `t(a INT[], b INT[][], c INT[], d DECIMAL)`,
	`CREATE TABLE t (a TEXT[] NOT NULL DEFAULT ['x', ';'], b TEXT DEFAULT 'UNIQUE', c INT DEFAULT [[1], [2]][1][1])`: `t(a TEXT[], b TEXT, c INT)`,
	`CREATE TABLE t (a INT CHECK (a IS NOT NULL), CHECK (a > 0)); COMMENT ON TABLE t IS 'it''s'`:                     `t(a INT)`,
	`CREATE TABLE "Peça" (ação TEXT PRIMARY KEY, b TEXT UNIQUE, c TEXT REFERENCES PEÇA)`:                             `Peça(ação TEXT, b TEXT, c TEXT, primary[ação], unique[b], [c]->Peça[ação])`,
	`CREATE TABLE t (a INT, b INT, CONSTRAINT k PRIMARY KEY (A, B), FOREIGN KEY (b, a) REFERENCES T)`:                `t(a INT, b INT, primary[a b], [b a]->t[a b])`,
	`CREATE TABLE t (a INT REFERENCES u(x) ON DELETE NO ACTION)`:                                                     `t(a INT, [a]->u[x])`,
	`CREATE TABLE t (a INT REFERENCES u)`:                                                                            `t(a INT) ? a INT REFERENCES u`,
	`CREATE TABLE t (a INT REFERENCES u(x, y))`:                                                                      `t(a INT) ? a INT REFERENCES u(x, y)`,
	`CREATE TABLE t (a INT, FOREIGN KEY (a))`:                                                                        `? CREATE`,
	`CREATE TABLE t (a INT REFERENCES)`:                                                                              `? CREATE`,
	`CREATE TABLE t AS SELECT 1; ALTER TABLE u ADD b INT; CREATE TABLE u (a INT)`:                                    `u(a INT) ? CREATE`,
	`CREATE TABLE t (a INT; CREATE TABLE u (a INT)`:                                                                  `u(a INT) ? CREATE`,
	`CREATE TABLE t (a INT); CREATE TABLE "u`:                                                                        `t(a INT) ? "`,
	`/* CREATE TABLE t (a INT)`:                                                                                      `? /*`,
}

func TestParse(t *testing.T) {
	for text, want := range cases {
		tables, unread := sql.Parse(text)
		var got []string
		for _, table := range tables {
			var parts []string
			for _, c := range table.Columns {
				parts = append(parts, c.Name+" "+c.Type.Name+strings.Repeat("[]", c.Type.Dimensions)+map[bool]string{true: "!"}[c.NotNull])
			}
			for _, key := range table.Keys {
				if key.Table != "" {
					parts = append(parts, fmt.Sprintf("%v->%s%v", key.Columns, key.Table, key.Targets))
				} else {
					parts = append(parts, fmt.Sprint(map[bool]string{true: "primary", false: "unique"}[key.Primary], key.Columns))
				}
			}
			got = append(got, table.Name+"("+strings.Join(parts, ", ")+")")
		}
		if unread != nil {
			got = append(got, "? "+unread.Span.Of(text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

// FuzzParse holds Parse to what the rules rely on.
func FuzzParse(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Add("CREATE TABLE t (" + strings.Repeat("a", 300) + " INT UNIQUE)")
	f.Fuzz(func(t *testing.T, text string) {
		inside := func(span source.Span) bool { return span.Start >= 0 && span.Start <= span.End && span.End <= len(text) }
		tables, unread := sql.Parse(text)
		if unread != nil && (!inside(unread.Span) || unread.Message == "") {
			t.Errorf("%+v", unread)
		}
		for _, table := range tables {
			for _, key := range table.Keys {
				if table.Name == "" || !inside(key.Span) || len(key.Columns) == 0 || key.Table != "" && len(key.Targets) != len(key.Columns) {
					t.Errorf("%+v in %+v", key, table)
				}
				for _, name := range append(key.Columns, key.Targets...) {
					if name == "" || len(name) > 200 {
						t.Errorf("%+v has the column %q", key, name)
					}
				}
			}
		}
	})
}

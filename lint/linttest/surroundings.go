package linttest

import (
	"math/rand/v2"
	"os"
)

// Versions are the texts that a file takes in turn. The empty text stands for no file.
type Versions struct {
	Path  string
	Texts []string
}

// Files are some files that a property test edits at random.
type Files []Versions

// NoteSchema is the config that gives the notes of Handbook the schema in Outside.
const NoteSchema = "schemas: {Note: schemas/note.jsonschema}\n"

const (
	noteFront = "---\ntype: Note\ntitle: A note\n---\n"
	wikiFront = "---\ntype: WikiEntry\nid: wiki/links\ntitle: Links\nstatus: active\n---\n"
	specFront = "---\ntype: ConceptSpecification\n---\n# Note\n"
)

// Outside are in no bundle: targets of links, declarations, and files that nothing depends on.
var Outside = Files{
	{"docs/guide.md", []string{"# Guide\n## Setup\n", "# Guide\n## Install\n", "# Guide\n## Setup\nMore.\n", ""}},
	{"docs/new.md", []string{"", "# New\n", "# Nope\n"}},
	{"src/main.go", []string{"package main\n", "package other\n", ""}},
	{"schemas/note.jsonschema", []string{"{}", `{"required": ["owner"]}`, `{"required": ["owner", "team"]}`}},
	{"specs/note.md", []string{specFront, specFront + "## Required fields\n\n- `reviewer`\n", ""}},
	{"specs/note.schema.sql", []string{"", "CREATE TABLE Note (due DATE NOT NULL);", "CREATE TABLE Note (due DATE);"}},
	{"README.md", []string{"# Project\n", "# Renamed\n", ""}},
	{"notes.txt", []string{"", "one\n", "two\n"}},
}

// Handbook is a plain bundle, and a page of the Generator's bundle. They link to each other and to Outside.
var Handbook = Files{
	{"handbook/index.md", []string{"---\nokf_version: \"0.2\"\n---\n# Handbook\n"}},
	{"handbook/setup.md", []string{
		noteFront + "[a](../docs/guide.md#setup) [b](../docs/new.md#nope) [c](../src/main.go) [d](terms.md#dates)\n",
		noteFront + "[a](../docs/guide.md#install) [b](../docs/new.md#new)\n",
	}},
	{"handbook/terms.md", []string{noteFront + "# Dates\n", noteFront + "# Times\n", ""}},
	{Knowledge + "/wiki/links.md", []string{
		wikiFront + "[a](../../../docs/guide.md#setup) [b](../../../handbook/terms.md#dates)\n",
		wikiFront + "[a](../../../docs/new.md#nope) [b](../../../src/main.go)\n",
	}},
}

// Start writes the first version of each file.
func (files Files) Start(d *Dir) {
	for _, file := range files {
		d.put(file.Path, file.Texts[0])
	}
}

// Edit gives one of the files one of its versions.
func (files Files) Edit(d *Dir, random *rand.Rand) {
	file := files[random.IntN(len(files))]
	d.put(file.Path, file.Texts[random.IntN(len(file.Texts))])
}

func (d *Dir) put(path, text string) {
	if text == "" {
		d.OK(os.RemoveAll(d.Join(path)))
		return
	}
	d.Write(path, text)
}

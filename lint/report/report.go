// Package report writes a result in each output format. Text from a checked file stays text in all of them.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint"
)

// Options are what a format needs beside the result.
type Options struct {
	// Path returns how a path of the snapshot is shown to other programs, and LocalPath how it is shown to a person.
	Path, LocalPath func(string) string
	Color           bool
	Version         string
	Rules           lint.Rules
	// Explain returns the manual's entry for a rule, in Markdown.
	Explain func(*lint.Rule) string
	// Link, if set, returns the address of a file of the snapshot on the web; "" if it has none.
	Link func(path string) string
	// Taken is how many bytes the job summary that Markdown is added to has already.
	Taken int
}

// Format is one way to write a result.
type Format struct {
	Name string
	// Whole formats report old findings too, since their reader takes an absent finding for a fixed one.
	Whole bool
	// Review formats say what a change did.
	Review bool
	// Errors formats can say that nothing was checked. The others are not written then: they would look clean.
	Errors bool
	// Notices formats show the result's notices.
	Notices bool
	// FoldsFloods formats show only the examples of a flood.
	FoldsFloods bool
	write       func(*bufio.Writer, *lint.Result, *Options)
}

// Formats are all the formats, the default first.
var Formats = []Format{
	{Name: "text", Notices: true, FoldsFloods: true, write: writeText},
	{Name: "concise", Notices: true, write: writeConcise},
	{Name: "json", Errors: true, write: writeJSON},
	{Name: "sarif", Whole: true, write: writeSARIF},
	{Name: "github", Errors: true, Notices: true, write: writeGitHub},
	Markdown,
	{Name: "gitlab", Whole: true, write: writeGitLab},
}

// Markdown is the format of a job summary.
var Markdown = Format{Name: "markdown", Review: true, Errors: true, Notices: true, write: writeMarkdown}

// Write writes a result.
func (f *Format) Write(to io.Writer, result *lint.Result, options *Options) error {
	buffered := bufio.NewWriterSize(to, 64<<10)
	f.write(buffered, result, options)
	return buffered.Flush()
}

func isUnsafe(r rune) bool {
	if r < 0x7F {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune("\u2028\u2029\ufeff", r)
}

// Printable makes text safe for one line of a terminal or a CI log: it spells out control characters,
// and breaks up what a CI system takes for a command anywhere in a line.
func Printable(text string) string {
	if strings.ContainsFunc(text, isUnsafe) || !utf8.ValidString(text) {
		var safe strings.Builder
		for _, r := range text {
			if quoted := fmt.Sprintf("%+q", r); isUnsafe(r) {
				safe.WriteString(quoted[1 : len(quoted)-1])
			} else {
				safe.WriteRune(r)
			}
		}
		text = safe.String()
	}
	return breakCommands(text, func(mark byte) string { return `\` + string(mark) })
}

// LineStart is Printable for text that begins a line, where more is taken for a command.
func LineStart(text string) string {
	text = Printable(text)
	if isGitHubCommand(text) || isBuildkiteGroup(text) {
		return "./" + text
	}
	return text
}

// WriteJSON writes a value as JSON that is as harmless in a log as Printable text.
func WriteJSON(to io.Writer, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	data = []byte(breakCommands(string(data), func(mark byte) string { return fmt.Sprintf(`\u%04x`, mark) }))
	for len(data) > 0 && err == nil {
		at := bytes.IndexFunc(data, func(r rune) bool { return r >= 0x7F && isUnsafe(r) })
		if at < 0 {
			break
		}
		r, size := utf8.DecodeRune(data[at:])
		_, err = fmt.Fprintf(to, `%s\u%04x`, data[:at], r)
		data = data[at+size:]
	}
	if err == nil {
		_, err = to.Write(append(data, '\n'))
	}
	return err
}

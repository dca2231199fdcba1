package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/rules"
)

// output is one --format. An empty file is standard output.
type output struct {
	*report.Format
	file string
}

func formatNames() (names []string) {
	for _, format := range report.Formats {
		names = append(names, format.Name)
	}
	return names
}

// parseOutputs also returns the outputs that are well formed beside an error, so that they can report it.
// If nothing else goes to standard output, text does.
func parseOutputs(formats []string) (outputs []output, err error) {
	for _, spelled := range formats {
		name, file, hasFile := strings.Cut(spelled, "=")
		switch at := slices.Index(formatNames(), name); {
		case at < 0:
			err = errors.New("--format: " + lint.Unknown("format", name, formatNames()))
		case hasFile && file == "":
			err = fmt.Errorf("--format %s names no file", spelled)
		case file != "" && slices.ContainsFunc(outputs, func(o output) bool { return o.file == file }):
			err = fmt.Errorf("--format names %s twice", file)
		case file == "-":
			outputs = append(outputs, output{&report.Formats[at], ""})
		default:
			outputs = append(outputs, output{&report.Formats[at], file})
		}
	}
	if !slices.ContainsFunc(outputs, func(o output) bool { return o.file == "" }) {
		outputs = append(outputs, output{Format: &report.Formats[0]})
	}
	return outputs, err
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// takesEscapes reports whether a file is a terminal that acts on escape sequences, and does not print them.
func takesEscapes(file *os.File) bool { return isTerminal(file) && enableEscapes(file) }

func (o output) write(result *lint.Result, options report.Options, root string) error {
	if o.file == "" {
		options.Color = takesEscapes(os.Stdout) && os.Getenv("NO_COLOR") == ""
		return o.Write(os.Stdout, result, &options)
	}
	var text bytes.Buffer
	if err := o.Write(&text, result, &options); err != nil {
		return err
	}
	return safefile.Write(o.file, text.Bytes(), safefile.Options{Root: root, Disposable: true})
}

// writeOutputs writes the files first, so that standard output can still say that one of them failed.
func writeOutputs(outputs []output, result *lint.Result, s *session.Session) error {
	options := report.Options{
		Path:      s.SharedPath,
		LocalPath: s.LocalPath,
		Version:   version,
		Rules:     rules.All(),
		Explain:   rules.Explain,
	}
	for _, toFile := range []bool{true, false} {
		for _, o := range outputs {
			if (o.file != "") != toFile {
				continue
			}
			if err := o.write(result, options, s.Root()); err != nil && toFile {
				*result = *reportError(outputs, s.Root(), fmt.Errorf("cannot write the %s report: %w", o.Name, err))
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	if !slices.ContainsFunc(outputs, func(o output) bool { return o.file == "" && o.Notices }) {
		for _, notice := range result.Notices {
			fmt.Fprintln(os.Stderr, "wisk-lint: note:", report.Printable(notice))
		}
	}
	return nil
}

// reportError says that nothing could be checked. A report that cannot say so is removed, so that an older one is
// not taken for this run's. Further errors are dropped: the first is the one to tell.
func reportError(outputs []output, root string, err error) *lint.Result {
	printError(err)
	result := &lint.Result{Err: err, ExitCode: lint.ExitError}
	for _, o := range outputs {
		if o.Errors {
			_ = o.write(result, report.Options{}, root)
		} else if o.file != "" {
			_ = safefile.Remove(o.file, root)
		}
	}
	return result
}

// usageError reports a bad flag in the formats that were asked for, wherever they stand on the command line.
func usageError(command *cobra.Command, err error) error {
	var formats []string
	for i, argument := range os.Args {
		if format, joined := strings.CutPrefix(argument, "--format="); joined {
			formats = append(formats, format)
		} else if argument == "--format" && i+1 < len(os.Args) {
			formats = append(formats, os.Args[i+1])
		}
	}
	outputs, _ := parseOutputs(formats) // one error is enough
	err = fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	return exitStatus(reportError(outputs, "", err).ExitCode)
}

// showProgress counts files on a terminal once a run has taken long enough to wonder about. The result ends that.
func showProgress(progress *lint.Progress) (stop func()) {
	if !takesEscapes(os.Stderr) {
		return func() {}
	}
	done, cleared := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(cleared)
		const eraseLine = "\r\x1b[K"
		for wait, erase := 500*time.Millisecond, ""; ; wait, erase = 100*time.Millisecond, eraseLine {
			select {
			case <-done:
				fmt.Fprint(os.Stderr, erase)
				return
			case <-time.After(wait):
				checked, total := progress.Done.Load(), progress.Total.Load()
				fmt.Fprintf(os.Stderr, "%sChecking: %d of %d files", eraseLine, checked, total)
			}
		}
	}()
	return func() { close(done); <-cleared }
}

package github

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
)

// appendTo adds to the file that a variable of the runner names, if it is set. write is told the file's size.
func appendTo(variable string, write func(to io.Writer, size int) error) error {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		err = write(file, int(size))
	}
	return errors.Join(err, file.Close())
}

// AddSummary adds to the job summary. write is told how many bytes this step has put there already.
func AddSummary(write func(to io.Writer, taken int) error) error {
	return appendTo("GITHUB_STEP_SUMMARY", write)
}

// SetOutputs sets outputs of the step.
func SetOutputs(outputs map[string]string) error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if value := outputs[name]; strings.ContainsAny(value, "\r\n") {
			fmt.Fprintf(&text, "%s<<%s\n%s\n%[2]s\n", name, rand.Text(), value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", name, value)
		}
	}
	return appendTo("GITHUB_OUTPUT", func(to io.Writer, _ int) error {
		_, err := io.WriteString(to, text.String())
		return err
	})
}

// FileURL returns the address of a file of a commit in the job's repository; "" if the runner does not name that.
// It is safe as the target of a Markdown link.
func FileURL(commit, path string) string {
	server, repository := os.Getenv("GITHUB_SERVER_URL"), os.Getenv("GITHUB_REPOSITORY")
	if server == "" || repository == "" || commit == "" {
		return ""
	}
	escaped := strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(path))
	return server + "/" + repository + "/blob/" + commit + "/" + escaped
}

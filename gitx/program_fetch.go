package gitx

import (
	"fmt"
	"slices"
	"strings"
)

// fetchRequest asks for objects by their ids. No ref is written.
type fetchRequest struct {
	remote string
	flags  []string
	ids    []ID
	// known, if set, is a commit that the clone has. Git tells the remote only what its refs have, so a job that
	// checks out a bare commit would get all files again.
	known ID
}

const onlyNamedBlobs = "--filter=blob:none"

func (f fetchRequest) names() []string {
	var names []string
	for _, id := range f.ids {
		names = append(names, id.String())
	}
	return names
}

func (f fetchRequest) arguments() []string {
	arguments := append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, f.flags...)
	if f.known != "" {
		arguments = append(arguments, "--negotiation-tip="+f.known.String(), "--negotiation-tip=refs/*")
	}
	return arguments
}

// fetch asks for git's version only after a failure. An old git refuses the flags before it does anything.
func (p *program) fetch(request fetchRequest) error {
	err := p.fetchAtOnce(request)
	if err == nil || p.isAtLeast(2, 29) {
		return err
	}
	if !p.isAtLeast(2, 19) {
		request.known = ""
	}
	const mostOnACommandLine = 500
	for some := range slices.Chunk(request.names(), mostOnACommandLine) {
		if _, err := p.run(slices.Concat(request.arguments(), []string{"--", request.remote}, some)...); err != nil {
			return err
		}
	}
	return nil
}

// fetchAtOnce needs git 2.29.
func (p *program) fetchAtOnce(request fetchRequest) error {
	arguments := append(request.arguments(), "--no-write-fetch-head", "--stdin", "--", request.remote)
	// A small fetch stores each object apart. Compressing the tree of a large folder would be a third of its time.
	settings := []string{"-c", "core.looseCompression=0"}
	if slices.Contains(request.flags, onlyNamedBlobs) {
		// The commits that the clone has would tell the remote that it has their blobs too.
		settings = append(settings, "-c", "fetch.negotiationAlgorithm=noop")
	}
	command, err := p.command(append(settings, arguments...)...)
	if err != nil {
		return err
	}
	command.Stdin = strings.NewReader(strings.Join(request.names(), "\n") + "\n")
	_, err = outputOf(command, "fetch")
	return err
}

func (p *program) isAtLeast(major, minor int) bool {
	version := make([]int, 2)
	output, _ := p.run("version") // the next command reports a git that does not run
	_, _ = fmt.Sscanf(output, "git version %d.%d", &version[0], &version[1])
	return slices.Compare(version, []int{major, minor}) >= 0
}

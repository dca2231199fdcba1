// Command floor is the benchmark's yardstick: it lists and reads every file below a folder, on all cores.
//
// With -peak it runs a program and prints its peak memory in KiB. On Linux a child's peak starts at its
// parent's, so that has to be measured from a small process.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

func main() {
	if os.Args[1] == "-peak" {
		command := exec.Command(os.Args[2], os.Args[3:]...)
		if err := command.Run(); command.ProcessState == nil {
			log.Fatal(err)
		}
		fmt.Println(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		return
	}
	var paths []string
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	parallel.Each(len(paths), func(i int) {
		if _, err := os.ReadFile(paths[i]); err != nil {
			log.Fatal(err)
		}
	})
}

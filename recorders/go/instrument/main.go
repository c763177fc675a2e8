// Command instrument writes copies of Go files with a probe in each function.
//
//	instrument copy DIRECTORY   copies the files that standard input lists, each followed by a zero byte, to DIRECTORY
//	instrument tool TOOL...     wraps Go's tools as -toolexec, for those that ignore overlays
//
// Paths are relative to WHICHTESTS_ROOT.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

var root = os.Getenv("WHICHTESTS_ROOT")

func main() {
	var err error
	if os.Args[1] == "copy" {
		err = instrumentFiles(os.Args[2])
	} else {
		err = runTool(os.Args[2], os.Args[3:])
	}
	var failure *exec.ExitError
	if errors.As(err, &failure) {
		os.Exit(failure.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func instrumentFiles(directory string) error {
	list, err := io.ReadAll(os.Stdin)
	paths := strings.FieldsFunc(string(list), func(character rune) bool { return character == 0 })
	results, semaphore := make(chan error, len(paths)), make(chan bool, runtime.NumCPU())
	for _, path := range paths {
		semaphore <- true
		go func(path string) {
			results <- instrumentFile(filepath.Join(root, path), filepath.Join(directory, path), path, 0)
			<-semaphore
		}(path)
	}
	for range paths {
		if failure := <-results; failure != nil {
			err = failure
		}
	}
	return err
}

// instrumentFile writes nothing for a file that is absent, as in a sparse checkout, or does not parse.
func instrumentFile(from, to, path string, headerLines int) error {
	source, err := os.ReadFile(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if source = rewrite(source, root, path, headerLines); source == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.WriteFile(to, source, 0o600)
}

// runTool adds the probes after the coverage counters, so that the user's coverage does not count them.
func runTool(tool string, arguments []string) error {
	if filepath.Base(tool) == "vet" && len(arguments) > 0 && isRecorderPackage(arguments[len(arguments)-1]) {
		return nil
	}
	command := exec.Command(tool, arguments...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil || filepath.Base(tool) != "cover" {
		return err
	}
	for _, output := range findCoverOutputs(arguments) {
		text, err := os.ReadFile(output)
		if err != nil {
			return err
		}
		// Its first line is "//line ORIGINAL:1:1".
		original, _, _ := strings.Cut(strings.TrimPrefix(string(text), "//line "), ".go:1")
		real, err := filepath.EvalSymlinks(original + ".go")
		if err != nil || !strings.HasPrefix(real, root+"/") {
			continue
		}
		if path := real[len(root)+1:]; isCopied(path) {
			if err := instrumentFile(output, output, path, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

// isRecorderPackage reads vet's configuration. An older vet looks for the recorder's files on the disk, and fails.
func isRecorderPackage(configuration string) bool {
	var unit struct{ ImportPath string }
	text, _ := os.ReadFile(configuration)
	return json.Unmarshal(text, &unit) == nil && (unit.ImportPath == probePath || unit.ImportPath == harnessPath)
}

// isCopied reports whether the overlay has the file, without which its package does not import the probe.
func isCopied(path string) bool {
	_, err := os.Stat(filepath.Join(os.Getenv("WHICHTESTS_GO_COPIES"), path))
	return err == nil
}

func findCoverOutputs(arguments []string) []string {
	for index := 1; index < len(arguments); index++ {
		switch arguments[index-1] {
		case "-o": // Before Go 1.20.
			return arguments[index : index+1]
		case "-outfilelist":
			list, _ := os.ReadFile(arguments[index])
			return strings.Split(strings.TrimSpace(string(list)), "\n")
		}
	}
	return nil
}

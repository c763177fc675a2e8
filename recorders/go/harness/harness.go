// Package harness selects, orders and records the tests of a test binary. Instrumented test files import it.
package harness

import (
	probe "archive"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"testing"
	_ "unsafe" // For go:linkname.
)

// The main package that `go test` generates holds these lists. They are static data, so they exist before init runs.

//go:linkname tests main.tests
var tests []testing.InternalTest

//go:linkname fuzzTargets main.fuzzTargets
var fuzzTargets []testing.InternalFuzzTarget

//go:linkname examples main.examples
var examples []testing.InternalExample

type suite struct {
	*eventWriter
	prefix       string
	ranks        map[string]int // By escaped id. Negative for the tests to skip.
	keepsOrder   bool
	skipsUnknown bool
}

func init() {
	events := os.Getenv("WHICHTESTS_EVENTS")
	if events == "" || os.Getenv("WHICHTESTS_SCOPE") != "" {
		return
	}
	// A test may start its own binary as a helper process, which must ignore the plan.
	must(0, os.Setenv("WHICHTESTS_SCOPE", "a child process"))
	s := &suite{eventWriter: &eventWriter{
		root:      os.Getenv("WHICHTESTS_ROOT"),
		directory: must(filepath.EvalSymlinks(must(os.Getwd()))),
		running:   map[*attempt]bool{},
		attempts:  map[any]*attempt{},
		codes:     map[*probe.Site]string{},
		state:     newStateTracker(),
		cgoCalls:  runtime.NumCgoCall(),
	}}
	s.file = must(os.CreateTemp(events, "go-*.events"))
	s.prefix = must(filepath.Rel(s.root, s.directory)) + "::"
	s.readPlan()
	// The runtime and the standard library read these without the test log.
	for _, name := range []string{"GODEBUG", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GORACE", "TZ", "ZONEINFO"} {
		s.add("variable", "process", name)
	}
	tests = selectEntries(s, tests, func(test *testing.InternalTest) (string, any) {
		original := test.F
		test.F = wrapTest(s, test.Name, original)
		return test.Name, original
	})
	fuzzTargets = selectEntries(s, fuzzTargets, func(target *testing.InternalFuzzTarget) (string, any) {
		original := target.Fn
		target.Fn = wrapTest(s, target.Name, original)
		return target.Name, original
	})
	examples = selectEntries(s, examples, func(example *testing.InternalExample) (string, any) {
		original := *example
		example.F = func() { s.runExample(original) }
		return example.Name, original.F
	})
	probe.Observe(s)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("whichtests cannot record: " + err.Error())
	}
	return value
}

func (s *suite) readPlan() {
	s.ranks = map[string]int{}
	for index, line := range strings.Split(string(must(os.ReadFile(os.Getenv("WHICHTESTS_PLAN")))), "\n") {
		switch fields := strings.SplitN(line, "\t", 3); fields[0] {
		case "first":
			s.ranks[fields[1]] = index + 1
		case "skip":
			s.ranks[fields[1]] = -1
		case "keep-order":
			s.keepsOrder = true
		case "unknown":
			s.skipsUnknown = true
		}
	}
}

// selectEntries returns the entries to run, in source order or else with new ones before those of the plan. wrap
// instruments an entry, and returns its name and its original function.
func selectEntries[T any](s *suite, entries []T, wrap func(*T) (string, any)) []T {
	byRank := map[int][]T{}
	var ranks []int
	for _, entry := range entries {
		name, function := wrap(&entry)
		address := reflect.ValueOf(function).Pointer()
		path, line := runtime.FuncForPC(address).FileLine(address)
		s.add("found", s.prefix+name, filepath.Join(s.directory, filepath.Base(path)), strconv.Itoa(line), name)
		rank := s.ranks[escape(s.prefix+name)]
		if rank < 0 || (rank == 0 && s.skipsUnknown) {
			continue
		}
		if s.keepsOrder {
			rank = 0
		}
		if byRank[rank] == nil {
			ranks = append(ranks, rank)
		}
		byRank[rank] = append(byRank[rank], entry)
	}
	must(s.pending.WriteTo(s.file))
	sort.Ints(ranks)
	var selected []T
	for _, rank := range ranks {
		selected = append(selected, byRank[rank]...)
	}
	return selected
}

// wrapTest ends a test in its first cleanup, which runs last and after all of its subtests.
func wrapTest[T testing.TB](s *suite, name string, original func(T)) func(T) {
	return func(t T) {
		test, returned := s.begin(s.prefix+name, t), false
		t.Cleanup(func() {
			switch {
			case t.Failed() || (!returned && !t.Skipped()): // A panic is not yet marked as a failure.
				s.end(test, t, "failed")
			case t.Skipped():
				s.end(test, t, "skipped")
			default:
				s.end(test, t, "passed")
			}
		})
		original(t)
		returned = true
	}
}

// runExample keeps a copy of the output, since the testing package does not report the result of an example.
func (s *suite) runExample(example testing.InternalExample) {
	test, stdout := s.begin(s.prefix+example.Name, example.Name), os.Stdout
	reader, writer, err := os.Pipe()
	must(0, err)
	var output bytes.Buffer
	copied, returned := make(chan bool), false
	go func() {
		_, _ = io.Copy(io.MultiWriter(stdout, &output), reader)
		reader.Close()
		close(copied)
	}()
	os.Stdout = writer
	defer func() {
		writer.Close()
		<-copied
		os.Stdout = stdout
		outcome := "failed"
		if returned && normalizeOutput(output.String(), example) == normalizeOutput(example.Output, example) {
			outcome = "passed"
		}
		s.end(test, example.Name, outcome)
	}()
	example.F()
	returned = true
}

func normalizeOutput(output string, example testing.InternalExample) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if example.Unordered {
		sort.Strings(lines)
	}
	return strings.Join(lines, "\n")
}

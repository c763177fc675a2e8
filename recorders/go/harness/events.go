package harness

import (
	probe "archive"
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var escape = strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`).Replace

// eventWriter writes the events of one test process, as src/recording/events.h defines them. What happens between two
// checkpoints is attributed to every test that was running then, or to the process if none was.
type eventWriter struct {
	sync.Mutex
	root, directory string
	file            *os.File
	pending         bytes.Buffer
	running         map[*attempt]bool
	attempts        map[any]*attempt // By the test's *testing.T, *testing.F or example name.
	codes           map[*probe.Site]string
	state           stateTracker
	loadedCount     int
	childFaults     int64
	cgoCalls        int64
}

// attempt is one execution of a test.
type attempt struct {
	id      string
	since   time.Time
	elapsed time.Duration
}

func (w *eventWriter) add(fields ...string) {
	for index, field := range fields {
		if index > 0 {
			w.pending.WriteByte('\t')
		}
		w.pending.WriteString(escape(field))
	}
	w.pending.WriteByte('\n')
}

// checkpoint attributes the pending events, applies change to the set of running tests, and flushes the file.
func (w *eventWriter) checkpoint(change func()) {
	w.Lock()
	defer w.Unlock()
	w.attributeEvents()
	change()
	if _, err := w.pending.WriteTo(w.file); err != nil {
		panic("whichtests cannot record: " + err.Error())
	}
}

func (w *eventWriter) begin(id string, handle any) *attempt {
	test := &attempt{id: id}
	w.checkpoint(func() {
		w.add("start", id)
		w.attempts[handle] = test
		w.running[test] = true
		test.since = time.Now()
	})
	return test
}

func (w *eventWriter) end(test *attempt, handle any, outcome string) {
	elapsed := test.elapsed + time.Since(test.since)
	w.checkpoint(func() {
		delete(w.attempts, handle)
		delete(w.running, test)
		w.add("end", test.id, outcome, strconv.FormatFloat(elapsed.Seconds(), 'f', 6, 64))
	})
}

// Pause, Resume and Flush implement probe.Observer.
func (w *eventWriter) Pause(handle any) {
	w.updateTest(handle, func(test *attempt) {
		test.elapsed += time.Since(test.since)
		delete(w.running, test)
	})
}

func (w *eventWriter) Resume(handle any) {
	w.updateTest(handle, func(test *attempt) {
		test.since = time.Now()
		w.running[test] = true
	})
}

func (w *eventWriter) Flush() { w.checkpoint(func() {}) }

func (w *eventWriter) updateTest(handle any, change func(*attempt)) {
	if test, ok := handle.(*testing.T); !ok || strings.Contains(test.Name(), "/") {
		return
	}
	w.checkpoint(func() {
		if test := w.attempts[handle]; test != nil {
			change(test)
		}
	})
}

func (w *eventWriter) attributeEvents() {
	scopes := []string{"process"}
	if len(w.running) > 0 {
		scopes = nil
		for test := range w.running {
			scopes = append(scopes, "test:"+test.id)
		}
	}
	for _, event := range append(w.takeHits(), w.takeExternalInputs()...) {
		for _, scope := range scopes {
			w.add(append([]string{event[0], scope}, event[1:]...)...)
		}
	}
}

// takeHits returns events without their scope, as takeExternalInputs does.
func (w *eventWriter) takeHits() [][]string {
	hit, once, files := []string{"hit"}, false, probe.GetFiles()
	for _, file := range files[w.loadedCount:] {
		w.loadFile(file)
	}
	for _, file := range files {
		for _, index := range probe.TakeHits(file) {
			site := &file.Sites[index]
			w.state.markAccesses(file, site)
			if !site.IsAssignment {
				hit = append(hit, w.internCode(file, site))
				once = once || site.Once
			}
		}
	}
	if once {
		w.add(append([]string{"hit", "process"}, hit[1:]...)...)
	}
	return append(w.state.takeVariableEvents(len(w.running) > 0), hit)
}

func (w *eventWriter) internCode(file probe.File, site *probe.Site) string {
	if w.codes[site] == "" {
		w.codes[site] = strconv.Itoa(len(w.codes))
		w.add("code", w.codes[site], filepath.Join(w.root, file.Path), strconv.Itoa(site.Line), site.Name)
	}
	return w.codes[site]
}

func (w *eventWriter) loadFile(file probe.File) {
	w.loadedCount++
	w.state.addVariables(file)
	path := filepath.Join(w.root, file.Path)
	w.add("load", "process", path)
	for _, pattern := range file.Embeds {
		// Matching opens directories, which the probe records.
		matches, _ := filepath.Glob(filepath.Join(filepath.Dir(path), strings.TrimPrefix(pattern, "all:")))
		for _, match := range matches {
			touchTree(match)
		}
	}
}

func (w *eventWriter) takeExternalInputs() (events [][]string) {
	if calls := runtime.NumCgoCall(); calls != w.cgoCalls {
		w.cgoCalls = calls
		touchTree(filepath.Join(w.directory, "testdata")) // The test log omits the files that C code opens.
	}
	for _, path := range probe.TakeOpened() {
		status, err := os.Stat(probe.Unlogged + path)
		if err == nil && status.IsDir() {
			events = append(events, []string{"list", path})
			continue
		}
		events = append(events, []string{"read", path})
		if path = filepath.Clean(path); strings.HasPrefix(path, w.root+"/") {
			events = append(events, w.state.getFileEvents(path, status)...)
		}
	}
	for _, name := range probe.TakeVariables() {
		events = append(events, []string{"variable", name})
	}
	var children syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children) == nil && int64(children.Minflt) != w.childFaults {
		w.childFaults = int64(children.Minflt)
		events = append(events, []string{"blind"})
	}
	return events
}

// touchTree makes the probe record every file and directory below path.
func touchTree(path string) {
	_ = filepath.Walk(path, func(string, os.FileInfo, error) error { return nil })
}

// Package probe records executed functions, opened files and read environment variables. Instrumented code imports it.
//
// It is compiled as part of the standard library, so that every module can import it and it can use internal/testlog.
// It imports little, so that it is initialised before any package that could read a file.
package probe

import (
	"internal/testlog"
	"sync"
	"syscall"
)

// Site is the start of a function, or a statement that assigns an element of a package-level variable.
type Site struct {
	Line         int
	Name         string // Empty for a function literal.
	Once         bool   // It computes a value for the whole process.
	IsAssignment bool
	References   string // The non-local identifiers, space-separated. A qualified one starts with a dot.
}

// File is an instrumented source file.
type File struct {
	Path      string // Relative to the root of the repository.
	Flags     []byte // One for each site, set when it runs.
	Sites     []Site
	Embeds    []string // The patterns of its go:embed lines.
	Variables Pointers
}

// Pointers holds the addresses of package-level variables, by name.
type Pointers map[string]any

// Unlogged is a prefix for absolute paths that the probe is to ignore.
const Unlogged = "/././."

// Observer receives the scheduling and exit events of instrumented tests.
type Observer interface {
	Pause(test any)
	Resume(test any)
	Flush()
}

var (
	lock      sync.Mutex
	files     []File
	opened    = map[string]bool{}
	variables = map[string]bool{}
	inherited = map[string]bool{} // The initial environment, as NAME and as NAME=VALUE.
	directory string
	observer  Observer
)

func init() {
	if events, _ := syscall.Getenv("WHICHTESTS_EVENTS"); events != "" {
		directory, _ = syscall.Getwd()
		for _, entry := range syscall.Environ() {
			inherited[entry] = true
			for index := range entry {
				if entry[index] == '=' {
					inherited[entry[:index]] = true
					break
				}
			}
		}
		testlog.SetLogger(testLogger{})
	}
}

// Hit is small, so that functions are inlined, and values stay on the stack, as they would without it.
//
//go:norace
func Hit(flag *byte) {
	if *flag == 0 {
		*flag = 1
	}
}

// Register is called by the initialiser of each instrumented file.
func Register(file File) {
	lock.Lock()
	defer lock.Unlock()
	files = append(files, file)
}

// GetFiles returns the files that are registered so far.
func GetFiles() []File {
	lock.Lock()
	defer lock.Unlock()
	return files
}

// TakeHits returns the sites of a file that ran since the last call.
//
//go:norace
func TakeHits(file File) (sites []int) {
	for site, flag := range file.Flags {
		if flag != 0 {
			file.Flags[site] = 0
			sites = append(sites, site)
		}
	}
	return sites
}

// TakeOpened returns the absolute paths that were opened or checked since the last call.
func TakeOpened() []string { return takeKeys(opened) }

// TakeVariables returns the inherited environment variables that were read since the last call.
func TakeVariables() []string { return takeKeys(variables) }

func takeKeys(set map[string]bool) (keys []string) {
	lock.Lock()
	defer lock.Unlock()
	for key := range set {
		keys = append(keys, key)
		delete(set, key)
	}
	return keys
}

// Observe sets the one observer, before any test runs.
func Observe(tests Observer) { observer = tests }

// Pause comes before a call of Parallel, which waits for the tests that are not parallel.
func Pause(test any) {
	if observer != nil {
		observer.Pause(test)
	}
}

// Resume comes after a call of Parallel.
func Resume(test any) {
	if observer != nil {
		observer.Resume(test)
	}
}

// Exiting wraps the argument of os.Exit in test files, and is deferred in TestMain.
func Exiting(status int) int {
	if observer != nil {
		observer.Flush()
	}
	return status
}

type testLogger struct{}

// Getenv ignores a variable that this process has modified, and PWD, which `go test` sets.
func (testLogger) Getenv(name string) {
	value, isSet := syscall.Getenv(name)
	isModified := isSet != inherited[name] || (isSet && !inherited[name+"="+value])
	if isModified || name == "PWD" || hasPrefix(name, "WHICHTESTS_") {
		return
	}
	lock.Lock()
	defer lock.Unlock()
	variables[name] = true
}

// hasPrefix avoids an import of strings, which would delay the initialisation of this package.
func hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}

func (log testLogger) Stat(path string) { log.Open(path) }

func (testLogger) Open(path string) {
	if hasPrefix(path, Unlogged) {
		return
	}
	lock.Lock()
	defer lock.Unlock()
	if path != "" && path[0] != '/' {
		path = directory + "/" + path
	}
	opened[path] = true
}

func (testLogger) Chdir(path string) {
	lock.Lock()
	defer lock.Unlock()
	directory = path
}

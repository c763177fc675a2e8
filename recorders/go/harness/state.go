package harness

import (
	probe "archive"
	"os"
	"path"
	"reflect"
	"runtime/debug"
	"strings"
	"time"
	"unsafe"
)

const maxPointerDepth = 3

// packageVariable is a package-level variable of the repository.
type packageVariable struct {
	key     string
	value   reflect.Value // A pointer to it.
	hash    uint64
	hasHash bool
}

// stateTracker finds the package-level variables and the files that tests read and write. A function that names a
// variable reads it, and a test writes it if its memory differs afterwards.
type stateTracker struct {
	variables map[string][]*packageVariable // By "DIRECTORY NAME", and by ".NAME" for qualified references.
	accessed  map[*packageVariable]bool     // True if an element was assigned.
	fileTimes map[string]time.Time
	start     time.Time
}

func newStateTracker() stateTracker {
	const clockTick = 20 * time.Millisecond // File times come from a coarser clock.
	return stateTracker{
		variables: map[string][]*packageVariable{},
		accessed:  map[*packageVariable]bool{},
		fileTimes: map[string]time.Time{},
		start:     time.Now().Add(-clockTick),
	}
}

func (s *stateTracker) addVariables(file probe.File) {
	for name, pointer := range file.Variables {
		variable := &packageVariable{key: path.Dir(file.Path) + " " + name, value: reflect.ValueOf(pointer)}
		s.variables[variable.key] = append(s.variables[variable.key], variable)
		s.variables["."+name] = append(s.variables["."+name], variable)
		s.accessed[variable] = false
	}
}

func (s *stateTracker) markAccesses(file probe.File, site *probe.Site) {
	for _, name := range strings.Fields(site.References) {
		if name[0] != '.' {
			name = path.Dir(file.Path) + " " + name
		}
		for _, variable := range s.variables[name] {
			s.accessed[variable] = s.accessed[variable] || site.IsAssignment
		}
	}
}

// takeVariableEvents returns no event unless isInTest: every test depends on the work of the process anyway.
func (s *stateTracker) takeVariableEvents(isInTest bool) [][]string {
	var reads, writes [][]string
	for variable, isAssigned := range s.accessed {
		delete(s.accessed, variable)
		hash := hashVariable(variable.value)
		if isInTest {
			reads = append(reads, []string{"state-read", variable.key})
			if isAssigned || (variable.hasHash && hash != variable.hash) {
				writes = append(writes, []string{"state-write", variable.key})
			}
		}
		variable.hash, variable.hasHash = hash, true
	}
	return append(reads, writes...)
}

// getFileEvents takes the status of a file that was just opened, or nil if it does not exist.
func (s *stateTracker) getFileEvents(file string, status os.FileInfo) [][]string {
	events := [][]string{{"state-read", "file:" + file}}
	if status != nil && status.ModTime().After(s.start) && !status.ModTime().Equal(s.fileTimes[file]) {
		s.fileTimes[file] = status.ModTime()
		events = append(events, []string{"state-write", "file:" + file})
	}
	return events
}

// hashVariable returns 0 if the variable points to unmapped memory.
func hashVariable(pointer reflect.Value) uint64 {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return hashMemory(pointer.UnsafePointer(), pointer.Type().Elem(), maxPointerDepth)
}

// hashMemory covers a value, the targets of its pointers and the sizes of its maps. Other goroutines may be writing,
// so it follows only single-word references and never iterates over a map.
//
//go:norace
//go:nocheckptr
func hashMemory(address unsafe.Pointer, valueType reflect.Type, depth int) (hash uint64) {
	const fnvPrime = 1099511628211
	switch kind := valueType.Kind(); {
	case valueType.Size() == 0 || isOpaqueType(valueType):
	case kind == reflect.Struct:
		for index := 0; index < valueType.NumField(); index++ {
			if field := valueType.Field(index); field.Type.Size() > 0 {
				hash = (hash ^ hashMemory(unsafe.Add(address, field.Offset), field.Type, depth)) * fnvPrime
			}
		}
	case kind == reflect.Pointer || kind == reflect.Map:
		target := *(*unsafe.Pointer)(address)
		hash = uint64(uintptr(target)) * fnvPrime
		if target != nil && kind == reflect.Map {
			hash ^= uint64(*(*int)(target)) // The compiler implements len() as this load.
		} else if target != nil && depth > 0 {
			hash ^= hashMemory(target, valueType.Elem(), depth-1)
		}
	default:
		for _, value := range unsafe.Slice((*byte)(address), valueType.Size()) {
			hash = (hash ^ uint64(value)) * fnvPrime
		}
	}
	return hash
}

// isOpaqueType reports types whose memory changes without a change of their value, or may have been freed by C code.
func isOpaqueType(valueType reflect.Type) bool {
	switch valueType.String() {
	case "sync.Pool", "sync.Mutex", "sync.RWMutex", "os.File", "time.Location":
		return true
	}
	return strings.HasPrefix(valueType.Name(), "_Ctype_")
}

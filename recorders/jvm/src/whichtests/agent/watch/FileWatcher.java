package whichtests.agent.watch;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import whichtests.agent.record.Code;
import whichtests.agent.record.Event;
import whichtests.agent.record.JvmClass;
import whichtests.agent.record.Probes;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Records the project's files that are read, looked for or listed. Each method takes a File or a Path. */
public final class FileWatcher {
    private static final String WORKING_DIRECTORY = new File("").getAbsolutePath();
    private static final boolean IS_MANUAL = "manual".equals(System.getenv("WHICHTESTS_SCOPE"));

    private FileWatcher() {}

    public static void onOpen(Object file) { recordAccess(toAbsolutePath(file), true); }

    /** Class loaders look for every class in every directory. */
    public static void onCheck(Object file) {
        String path = toAbsolutePath(file);
        if (path != null && !path.endsWith(".class") && !WrittenFiles.isDigesting())
            recordAccess(path, true);
    }

    /** `options` is a set of OpenOptions. */
    public static void onOpenChannel(Object file, Object options) {
        String path = toAbsolutePath(file);
        if (path == null || options == null)
            return;
        Set<?> flags = (Set<?>)options;
        boolean writes = flags.contains(StandardOpenOption.WRITE) || flags.contains(StandardOpenOption.APPEND);
        boolean overwrites = writes && (flags.contains(StandardOpenOption.TRUNCATE_EXISTING) ||
                                        flags.contains(StandardOpenOption.CREATE_NEW));
        recordAccess(path, !writes || (flags.contains(StandardOpenOption.READ) && !overwrites));
        if (writes)
            WrittenFiles.recordWrite(path, overwrites);
    }

    public static void onOpenRandomAccess(Object file, Object mode) {
        String path = toAbsolutePath(file);
        recordAccess(path, true);
        if (path != null && !"r".equals(mode))
            WrittenFiles.recordWrite(path, false);
    }

    public static void onOverwrite(Object file) {
        String path = toAbsolutePath(file);
        if (path != null)
            WrittenFiles.recordWrite(path, true);
    }

    public static void onList(Object file) {
        String path = toProjectPath(file);
        if (path != null)
            recordEvent(Event.of("list", path));
    }

    private static void recordAccess(String path, boolean reads) {
        if (path != null && reads)
            WrittenFiles.recordRead(path);
        if (path != null && Project.contains(path))
            recordOpen(path);
    }

    static void recordOpen(String path) {
        if (!path.endsWith(".class")) {
            if (!Scopes.isIdle() || !new Callers().isTool())
                recordEvent(Event.of("read", path));
            return;
        }
        Callers callers = new Callers();
        if (!callers.includeClassLoader() && !callers.isTool())
            recordEvent(Event.of(callers.isScanner() ? "load" : "read", path));
    }

    static void recordEvent(Event event) {
        // A build tool may start the application, and what that reads is none of the application's input.
        if (IS_MANUAL && !JvmClass.isAnyDefined())
            return;
        if (Scopes.isNew(event)) {
            Callers callers = new Callers();
            if (callers.includeLibraryInitialization())
                Scope.PROCESS.add(event);
            else
                for (Code caller : callers.findLibraryCaller())
                    caller.addLibraryRead(event);
        }
        Probes.hit(event.id);
    }

    /** Returns null for a path outside the project. */
    static String toProjectPath(Object file) {
        String path = toAbsolutePath(file);
        return path != null && Project.contains(path) ? path : null;
    }

    /** Returns the normalised path, or null if `file` is null or invalid. */
    static String toAbsolutePath(Object file) {
        if (file == null)
            return null;
        String path = file instanceof File ? ((File)file).getPath() : file.toString();
        if (path == null)
            return null;
        if (!path.startsWith("/"))
            path = WORKING_DIRECTORY + "/" + path;
        try {
            if (path.contains("/.") || path.endsWith("/"))
                path = Paths.get(path).normalize().toString();
        } catch (InvalidPathException invalid) {
            return null;
        }
        return path;
    }
}

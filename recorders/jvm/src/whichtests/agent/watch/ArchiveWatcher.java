package whichtests.agent.watch;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Event;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scope;

/**
 * Records the installed jars that are read from, and the entries of archives that the build made, as "ARCHIVE!/ENTRY".
 * Looking for one is a `seek`, which src/runners/jvm/built_files.h turns into reads.
 */
public final class ArchiveWatcher {
    private static final String NOT_BUILT = "";
    private static final ConcurrentMap<String, String> PREFIXES = new AgentMap<>();
    private static final Set<String> PACKAGES = Collections.newSetFromMap(new AgentMap<>());

    private ArchiveWatcher() {}

    public static void onCheck(Object archive, Object name) {
        String prefix = getPrefix(archive);
        if (!prefix.isEmpty() && name != null && !((String)name).endsWith(".class"))
            FileWatcher.recordEvent(Event.of("seek", prefix + name));
    }

    public static void onOpen(Object archive, Object entry) {
        String prefix = getPrefix(archive);
        if (prefix.isEmpty() && archive instanceof JarFile)
            recordPackage(((JarFile)archive).getName());
        if (!prefix.isEmpty() && entry != null)
            FileWatcher.recordOpen(prefix + ((ZipEntry)entry).getName());
    }

    public static void onList(Object archive) {
        String prefix = getPrefix(archive);
        if (!prefix.isEmpty())
            FileWatcher.recordEvent(Event.of("list", prefix));
    }

    /** A class is loaded once, for whichever test comes first, so a jar counts for every test of the JVM. */
    private static void recordPackage(String name) {
        if (name.endsWith(".jar") && PACKAGES.add(name) && !name.startsWith(Project.DIRECTORY) &&
            FileWatcher.toProjectPath(name) == null)
            Scope.PROCESS.add(Event.of("package", FileWatcher.toAbsolutePath(name)));
    }

    private static String getPrefix(Object archive) {
        String name = ((ZipFile)archive).getName();
        String prefix = PREFIXES.get(name);
        if (prefix != null)
            return prefix;
        String path = FileWatcher.toProjectPath(name);
        prefix = path != null && Project.isBuilt(path) ? path + "!/" : NOT_BUILT;
        // A library that is kept in the repository is opened once, for whichever test comes first.
        if (path != null && prefix.isEmpty() && archive instanceof JarFile)
            Scope.PROCESS.add(Event.of("read", path));
        PREFIXES.put(name, prefix);
        return prefix;
    }
}

package whichtests.agent.record;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The repository under test, from the directory that src/runners/jvm/agent.h describes. */
public final class Project {
    public static final String ROOT = System.getenv("WHICHTESTS_ROOT");
    public static final String DIRECTORY = System.getenv("WHICHTESTS_JVM");
    static final String EVENTS = System.getenv("WHICHTESTS_EVENTS");

    private static final Map<String, List<String>> SOURCES_BY_NAME = new HashMap<>();
    private static final Set<String> PACKAGES = Collections.newSetFromMap(new AgentMap<>());
    private static final List<String> BUILD_DIRECTORIES = new ArrayList<>();

    private Project() {}

    /** False in a JVM that only inherited the agent's option, such as a daemon started after the run. */
    public static boolean isRecording() {
        return ROOT != null && DIRECTORY != null && EVENTS != null && new File(EVENTS).isDirectory();
    }

    public static void load() throws IOException {
        for (String[] record : Records.read(new File(DIRECTORY, "sources")))
            addSource(record[0]);
        for (File layout : new File(DIRECTORY, "layout").listFiles())
            for (String[] record : Records.read(layout))
                if (record[0].equals("build") || record[0].equals("output"))
                    BUILD_DIRECTORIES.add(record[2]);
    }

    private static void addSource(String path) {
        String name = getFileName(path);
        if (!SOURCES_BY_NAME.containsKey(name))
            SOURCES_BY_NAME.put(name, new ArrayList<>());
        SOURCES_BY_NAME.get(name).add(ROOT + "/" + path);
        // Any trailing part of its directory may be its package.
        String suffix = getDirectory(path);
        while (PACKAGES.add(suffix) && !suffix.isEmpty())
            suffix = suffix.indexOf('/') < 0 ? "" : suffix.substring(suffix.indexOf('/') + 1);
    }

    /** The source files that have the name of `path`, wherever they are. */
    public static List<String> findSourcesByFileName(String path) {
        return SOURCES_BY_NAME.getOrDefault(getFileName(path), Collections.emptyList());
    }

    /** Whether a source file ends in `path`, such as "shop/Cart.java". */
    public static boolean hasSource(String path) {
        for (String source : findSourcesByFileName(path))
            if (source.endsWith("/" + path))
                return true;
        return false;
    }

    /** False for a class, such as "shop/Cart", that is certainly a library's. */
    public static boolean mayContainClass(String internalName) { return PACKAGES.contains(getDirectory(internalName)); }

    static void addPackage(String internalName) { PACKAGES.add(getDirectory(internalName)); }

    /** Whether the build wrote to this absolute path. */
    public static boolean isBuilt(String path) {
        for (String directory : BUILD_DIRECTORIES)
            if (isWithin(path, directory))
                return true;
        return false;
    }

    public static boolean contains(String path) { return isWithin(path, ROOT) || isBuilt(path); }

    public static String getDirectory(String path) { return path.substring(0, Math.max(0, path.lastIndexOf('/'))); }

    public static String getFileName(String path) { return path.substring(path.lastIndexOf('/') + 1); }

    private static boolean isWithin(String path, String directory) {
        return path.startsWith(directory) &&
            (path.length() == directory.length() || path.charAt(directory.length()) == '/');
    }
}

package whichtests.agent.watch;

import java.io.File;
import java.util.concurrent.ConcurrentMap;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scopes;
import whichtests.agent.record.SharedState;

/** The files that tests have written, anywhere on the machine. Paths are absolute and normalised. */
final class WrittenFiles {
    private static final ConcurrentMap<String, SharedState> STATES = new AgentMap<>();
    /** Set while the agent itself examines a file. */
    private static final ThreadLocal<Boolean> IS_DIGESTING = new ThreadLocal<>();

    private WrittenFiles() {}

    static boolean isDigesting() { return IS_DIGESTING.get() != null; }

    static void recordRead(String path) {
        SharedState state = STATES.get(path);
        if (state != null)
            state.recordRead();
    }

    static void recordWrite(String path, boolean overwrites) {
        if (Scopes.isIdle() || path.startsWith(Project.DIRECTORY))
            return;
        if (!STATES.containsKey(path))
            STATES.putIfAbsent(path, new SharedState("file:" + path, false));
        STATES.get(path).recordWrite(() -> digestFile(new File(path)), overwrites);
    }

    private static long digestFile(File file) {
        IS_DIGESTING.set(true);
        try {
            return file.isFile() ? file.lastModified() * 31 + file.length() + 1 : 0;
        } finally {
            IS_DIGESTING.remove();
        }
    }
}

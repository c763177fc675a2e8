package whichtests.agent.record;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Queue;

/** This JVM's events file. Its lock guards every change to a scope, and no code of the user's runs under it. */
public final class EventWriter {
    private static final StringBuilder PENDING = new StringBuilder();
    private static final StringBuilder HITS = new StringBuilder();
    private static final Queue<Scope> CHANGED = new ArrayDeque<>();
    private static FileOutputStream file;
    private static boolean isUnbuffered;
    private static boolean flushing;

    private EventWriter() {}

    /** The file name contains the JVM's start time, which distinguishes build outputs from files that tests wrote. */
    public static void open() throws IOException {
        File path;
        do
            path = new File(Project.EVENTS, "jvm-" + System.currentTimeMillis() + "-" + System.nanoTime() + ".events");
        while (!path.createNewFile());
        file = new FileOutputStream(path);
    }

    /** For applications, which have no test boundary to flush at and may be killed. */
    public static synchronized void disableBuffering() { isUnbuffered = true; }

    public static synchronized void write(String... fields) { Records.append(PENDING, fields); }

    /** Writes the pending dependencies of all scopes. */
    public static synchronized void flush() {
        flushing = true;
        try {
            for (Scope scope = CHANGED.poll(); scope != null; scope = CHANGED.poll()) {
                scope.reportPending();
                writeHits(scope);
            }
            if (PENDING.length() > 0 && file != null)
                file.write(PENDING.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            // Later events are dropped too, or a test could end with incomplete dependencies.
            file = null;
            System.err.println("whichtests: recording stopped: " + failure.getMessage());
        } finally {
            PENDING.setLength(0);
            flushing = false;
        }
    }

    static void enqueue(Scope scope) { CHANGED.add(scope); }

    static void flushIfUnbuffered() {
        if (isUnbuffered && !flushing)
            flush();
    }

    static void recordHit(Code code) { HITS.append('\t').append(code.id); }

    private static void writeHits(Scope scope) {
        if (HITS.length() == 0)
            return;
        write("hit", scope.label);
        PENDING.setLength(PENDING.length() - 1);
        PENDING.append(HITS).append('\n');
        HITS.setLength(0);
    }
}

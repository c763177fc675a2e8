package whichtests.agent.record;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Mutable state that outlives tests: a static field, a system property, a JDK default or a file. A scope that leaves it
 * changed is reported as its writer, and a scope that reads it without overwriting it first as a reader.
 */
public final class SharedState {
    private static final List<SharedState> MODIFIED = new ArrayList<>();
    private static volatile Thread digestingThread;

    private final String key;
    private final boolean isVersioned;
    /** Null while the state has its initial value. */
    private volatile Event readEvent;
    private volatile Scope writer;
    private volatile Scope overwriter;
    private LongSupplier digester;
    private boolean hasInitialDigest;
    private long initialDigest;
    private long oldDigest;
    private int version;

    /** If `isVersioned`, each write gets a key of its own, so a reader depends on the last writer only. */
    public SharedState(String key, boolean isVersioned) {
        this.key = key;
        this.isVersioned = isVersioned;
    }

    /** Reports the changes since the last call. The dependencies of their writers must have been flushed. */
    public static void commitAll() {
        List<SharedState> states;
        synchronized (MODIFIED) {
            states = new ArrayList<>(MODIFIED);
            MODIFIED.clear();
        }
        for (SharedState state : states)
            state.commit();
    }

    public void recordRead() {
        Event event = readEvent;
        if (event != null && overwriter != Scopes.current() && digestingThread != Thread.currentThread())
            Probes.hit(event.id);
    }

    /** Only a scope's first write is recorded, and among parallel tests only the first writer's. */
    public boolean ignoresWrite() {
        Scope scope = Scopes.current();
        return scope == null || scope == writer || Scopes.isIdle() ||
            (writer != null && Scopes.state() == Scopes.MULTIPLE_SCOPES);
    }

    /**
     * Call it before the write.
     *
     * @param newDigester returns a hash of the current value
     * @param overwrites the new value does not depend on the old one
     */
    public void recordWrite(LongSupplier newDigester, boolean overwrites) {
        if (ignoresWrite())
            return;
        if (writer != null)
            commit();
        // Reads that precede the write are reported first.
        EventWriter.flush();
        digester = newDigester;
        oldDigest = computeDigest(newDigester);
        if (!hasInitialDigest)
            initialDigest = oldDigest;
        hasInitialDigest = true;
        writer = Scopes.current();
        overwriter = overwrites ? writer : null;
        synchronized (MODIFIED) {
            MODIFIED.add(this);
        }
    }

    /** As recordRead(), for a read that is found when the dependencies of `reader` are flushed. */
    void reportReadBy(Scope reader) {
        Event event = readEvent;
        if (event != null && overwriter != reader && reader.wasOpened)
            reader.add(event);
    }

    /** Drops the uncommitted write. */
    void discardWrite() { writer = null; }

    private void commit() {
        Scope scope = writer;
        LongSupplier currentDigester = digester;
        digester = null;
        long digest = scope == null || currentDigester == null ? oldDigest : computeDigest(currentDigester);
        scope = writer;
        writer = null;
        if (scope == null || digest == oldDigest)
            return;
        if (digest == initialDigest) {
            readEvent = null;
            return;
        }
        String versionKey = isVersioned ? key + "#" + ++version : key;
        EventWriter.write("state-write", scope.label, versionKey);
        readEvent = Event.of("state-read", versionKey);
    }

    private static long computeDigest(LongSupplier source) {
        digestingThread = Thread.currentThread();
        try {
            return source.getAsLong();
        } finally {
            digestingThread = null;
        }
    }
}

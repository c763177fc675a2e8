package whichtests.agent.record;

import java.util.concurrent.ConcurrentMap;

/**
 * The dependencies of a test or of shared work. It stays out of the events file until it is opened or something uses
 * it.
 */
public final class Scope {
    private static final ConcurrentMap<String, Scope> ALL = new AgentMap<>();
    public static final Scope PROCESS = named("process").publish();

    public final String label;
    /** It is a test or a set-up, not the computation of a value. */
    volatile boolean wasOpened;
    private Scope snapshot;
    private int snapshotCount;
    private final IntSet dependencies = new IntSet();
    private int reportedCount;
    private boolean published;
    private boolean queued;
    private Dependency useDependency;

    private Scope(String label) { this.label = label; }

    public static Scope named(String label) {
        Scope scope = ALL.get(label);
        if (scope == null)
            ALL.putIfAbsent(label, new Scope(label));
        return scope != null ? scope : ALL.get(label);
    }

    public boolean isTest() { return label.startsWith("test:"); }

    /** The label as a part of another. */
    public String getDescription() { return isTest() ? label.substring("test:".length()) : label; }

    public void add(Dependency dependency) { add(dependency.id); }

    /** The dependency on all of this scope. */
    public Dependency asDependency() {
        synchronized (EventWriter.class) {
            if (useDependency == null)
                useDependency = new Dependency() {
                    @Override
                    void report(Scope user) {
                        reportUseBy(user);
                    }
                };
            return useDependency;
        }
    }

    void add(int id) {
        if (dependencies.contains(id))
            return;
        synchronized (EventWriter.class) {
            // In this order, a stack overflow cannot leave a dependency here that is never reported.
            enqueue();
            dependencies.add(id);
            EventWriter.flushIfUnbuffered();
        }
    }

    void addAll(Scope other) {
        synchronized (EventWriter.class) {
            for (int index = 0; index < other.dependencies.size(); index++)
                add(other.dependencies.get(index));
        }
    }

    boolean has(int id) { return dependencies.contains(id); }

    boolean hasAll(int[] ids) {
        for (int id : ids)
            if (!has(id))
                return false;
        return true;
    }

    /** Returns a shared scope that has at least the dependencies that this one has now. */
    Scope updateSnapshot() {
        synchronized (EventWriter.class) {
            if (snapshot == null)
                snapshot = named("the values cached by " + getDescription());
            for (; snapshotCount < dependencies.size(); snapshotCount++)
                snapshot.add(dependencies.get(snapshotCount));
            return snapshot;
        }
    }

    int size() { return dependencies.size(); }

    public Scope publish() {
        synchronized (EventWriter.class) {
            if (!published) {
                published = true;
                enqueue();
            }
        }
        return this;
    }

    void reportUseBy(Scope user) {
        if (user != this && this != PROCESS && user.snapshot != this)
            EventWriter.write("use", user.label, publish().label);
    }

    void reportPending() {
        for (; reportedCount < dependencies.size(); reportedCount++)
            Dependency.getById(dependencies.get(reportedCount)).report(this);
        queued = false;
    }

    private void enqueue() {
        if (published && !queued)
            EventWriter.enqueue(this);
        queued = published;
    }
}

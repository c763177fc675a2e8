package whichtests.agent.record;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Attributes dependencies to scopes. A thread that has opened a scope works for the last one that it opened. Any other
 * thread works for all of those, and for the process when there is none.
 */
public final class Scopes {
    /** Among parallel tests, a method that is called this often counts for all, which puts it on the fast path. */
    private static final int HOT_CALL_COUNT = 1024;

    static final long MULTIPLE_SCOPES = -1;

    private static final List<Activation> OPEN = new ArrayList<>();
    private static final Activation[] IDLE = {new Activation(null, Scope.PROCESS)};
    private static volatile Activation[] innermost = IDLE;
    private static volatile int epoch;

    /** The interval during which a thread has a scope open. */
    public static final class Activation {
        public final Scope scope;
        private final Thread thread;
        private int callCount;
        private volatile boolean hasForked;

        private Activation(Thread thread, Scope scope) {
            this.thread = thread;
            this.scope = scope;
        }

        /** Any thread may call it. */
        public void close() {
            synchronized (OPEN) {
                OPEN.remove(this);
                update();
            }
        }
    }

    private Scopes() {}

    public static Activation open(Scope scope) { return open(new Activation(Thread.currentThread(), scope.publish())); }

    public static void openPermanently(Scope scope) { open(new Activation(null, scope.publish())); }

    public static boolean isIdle() { return innermost == IDLE; }

    /** The one scope that this thread works for, or null if it may work for several. */
    public static Scope current() {
        Activation[] activations = innermost;
        Activation own = activations.length == 1 ? activations[0] : findOwnActivation(activations);
        return own == null ? null : own.scope;
    }

    /** False if this thread's scope is known to have the dependency. */
    public static boolean isNew(Dependency dependency) {
        Scope current = current();
        return current == null || !current.has(dependency.id);
    }

    /** This thread's scope has handed work to a pool in which the threads of other scopes may pick it up. */
    public static void markForked() {
        Activation own = findOwnActivation(innermost);
        if (own != null)
            own.hasForked = true;
    }

    static int epoch() { return epoch; }

    /**
     * A number that changes when the open scope does or gains a dependency, or MULTIPLE_SCOPES while more than one is
     * open.
     */
    static long state() {
        Activation[] activations = innermost;
        return activations.length > 1 ? MULTIPLE_SCOPES : (long)epoch << 32 | activations[0].scope.size();
    }

    /** Returns whether every open scope has the dependency now. */
    static boolean attribute(Dependency dependency) {
        int currentEpoch = epoch;
        if (dependency.attributedEpoch == currentEpoch)
            return true;
        Activation[] activations = innermost;
        Activation own = activations.length == 1 ? null : findOwnActivation(activations);
        if (own != null && !hasAnyForked(activations) &&
            (!own.scope.has(dependency.id) || ++own.callCount % HOT_CALL_COUNT != 0)) {
            own.scope.add(dependency.id);
            return false;
        }
        for (Activation activation : activations)
            activation.scope.add(dependency.id);
        dependency.attributedEpoch = currentEpoch;
        return true;
    }

    /** Copies all that this thread may have done in its scopes. */
    static void copyCurrentTo(Scope target) {
        Scope current = current();
        for (Activation activation : innermost)
            if (current == null || current == activation.scope)
                target.addAll(activation.scope);
    }

    /** Returns the sorted ids of dependencies that cover all that this thread may have done in its scopes. */
    static int[] snapshotCurrent() {
        Scope current = current();
        IntSet ids = new IntSet();
        for (Activation activation : innermost)
            if (current == null || current == activation.scope)
                ids.add(activation.scope.updateSnapshot().asDependency().id);
        return ids.toSortedArray();
    }

    private static Activation open(Activation activation) {
        activation.scope.wasOpened = true;
        synchronized (OPEN) {
            OPEN.add(activation);
            update();
        }
        return activation;
    }

    private static void update() {
        Map<Thread, Activation> last = new IdentityHashMap<>(4);
        for (Activation activation : OPEN)
            last.put(activation.thread, activation);
        Activation[] before = innermost;
        Activation[] after = last.isEmpty() ? IDLE : last.values().toArray(new Activation[0]);
        innermost = after;
        // The cases of a parameterised test open the scope that is open already.
        if (before.length > 1 || after.length > 1 || before[0].scope != after[0].scope) {
            epoch++;
            Probes.rearm();
        }
    }

    private static Activation findOwnActivation(Activation[] activations) {
        Thread thread = Thread.currentThread();
        for (Activation activation : activations)
            if (activation.thread == thread)
                return activation;
        return null;
    }

    private static boolean hasAnyForked(Activation[] activations) {
        for (Activation activation : activations)
            if (activation.hasForked)
                return true;
        return false;
    }
}

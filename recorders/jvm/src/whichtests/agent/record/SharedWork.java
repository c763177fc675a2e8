package whichtests.agent.record;

/** Work that one test does and later ones rely on: a class initialiser, or the filling of a cache. */
public abstract class SharedWork extends Dependency {
    /** The position in the probes' ring at which it was last being done. */
    volatile long writePosition;

    SharedWork() {}

    /**
     * Makes the running code depend on what was done earlier for `owner`. Returns whether `owner` is already tracked.
     */
    boolean recordRead(Object owner) { return false; }

    /** Where its dependencies go. `owner` is the object that holds the result, or null if a class does. */
    abstract Scope getScopeFor(Object owner);
}

package whichtests.agent.record;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What instrumented code calls. A probe that has fired costs one comparison until the probes are rearmed, which happens
 * when the open scopes change and when shared work may begin. Each firing goes into a ring, so the end of shared work
 * can collect its dependencies.
 */
public final class Probes {
    private static final int FAST_PROBES = 1 << 18;
    private static final int RING_SIZE = 1 << 16;

    private static final int[] FIRED_IN = new int[FAST_PROBES];
    private static final int[] RING = new int[RING_SIZE];
    private static final AtomicLong POSITION = new AtomicLong(2);
    /** Each value is stored once, so a race between two stores cannot revive an old one. */
    private static int round = 1;

    private Probes() {}

    public static void hit(int id) {
        if (id >= FAST_PROBES || FIRED_IN[id] != round)
            fire(id);
    }

    /** Also begins a region of code that may do shared work, and returns its start for exit(). */
    public static long rearm() {
        long position = append(0);
        round = (int)position;
        return position;
    }

    /**
     * Begins a region that may fill one static field. In a tight loop, rearming costs more than the code itself, so
     * the region is not followed: its start is negative, and if it fills the field, all of its test counts for that.
     */
    public static long enter(int field) {
        return ((StaticField)Dependency.getById(field)).isHot() ? -POSITION.get() : rearm();
    }

    /** The shared work is being done, not just looked up. */
    public static void recordWrite(int id) {
        SharedWork work = (SharedWork)Dependency.getById(id);
        long position = POSITION.get();
        if (work.writePosition < position)
            work.writePosition = position;
    }

    /** The running code depends on what was done earlier for `owner`. */
    public static void recordRead(Object owner, int work) { ((SharedWork)Dependency.getById(work)).recordRead(owner); }

    /** Ends a region. If it filled the work, all that fired in it counts for the work. */
    public static void exit(Object owner, long start, int id) {
        SharedWork work = (SharedWork)Dependency.getById(id);
        long end = POSITION.get();
        if (start < 0 && work.writePosition >= -start)
            ((StaticField)work).copyCurrentScope();
        if (start < 0 || work.writePosition <= start || end == start + 1)
            return;
        int[] ids = collectSince(start);
        if (ids == null) {
            Scopes.copyCurrentTo(work.getScopeFor(owner));
        } else if (ids.length > 0) {
            Scope target = work.getScopeFor(owner);
            for (int fired : ids)
                target.add(fired);
        }
    }

    /** Ends a region that makes an object, or returns one made before. Constants identify no work. */
    public static void exitWithResult(Object result, long start, int work) {
        boolean isConstant = result == null || result instanceof Boolean || "".equals(result);
        if (isConstant || ((SharedWork)Dependency.getById(work)).recordRead(result))
            return;
        recordWrite(work);
        exit(result, start, work);
    }

    /** Returns the position of the last rearm() if no probe has fired since, and otherwise -1. */
    static long getArmedPosition() {
        long position = POSITION.get() - 1;
        return (int)position == round ? position : -1;
    }

    static int countPositionsSince(long start) { return (int)Math.min(POSITION.get() - start, RING_SIZE); }

    /** Returns the sorted ids that fired for the current scope since `start`, or null if the ring has overflowed. */
    static int[] collectSince(long start) {
        Scope current = Scopes.current();
        IntSet ids = new IntSet();
        long end = POSITION.get();
        for (long position = Math.max(start, end - RING_SIZE); position < end; position++) {
            int fired = RING[(int)position & (RING_SIZE - 1)];
            // What the current scope lacks was fired by a parallel test.
            if (fired != 0 && (current == null || current.has(fired)))
                ids.add(fired);
        }
        return POSITION.get() - start > RING_SIZE ? null : ids.toSortedArray();
    }

    private static void fire(int id) {
        int currentRound = round;
        boolean isAttributed = Scopes.attribute(Dependency.getById(id));
        append(id);
        if (isAttributed && id < FAST_PROBES)
            FIRED_IN[id] = currentRound;
    }

    private static long append(int id) {
        long position = POSITION.getAndIncrement();
        RING[(int)position & (RING_SIZE - 1)] = id;
        return position;
    }
}

package whichtests.agent.record;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Detects caches in any map, by their access pattern: a lookup misses, probes fire, and the same thread inserts that
 * key. The entry then has those dependencies, and so has each later lookup that finds it. This covers template,
 * message, bean, context and introspection caches without naming a library.
 *
 * The public methods are called from the maps of the JDK.
 */
public final class MapCaches {
    /** After this much work for one kind of map and key in one scope, its entries depend on all of the scope. */
    private static final int MAX_COST = 50_000;
    private static final int POSITIONS_PER_COST = 32;
    private static final int KIND_COUNT = 256;
    private static final int MAX_HASHED_ELEMENTS = 16;
    /** Distinguishes the tag of a miss that putIfAbsent() has followed. */
    private static final long PLACEHOLDER_BIT = 1L << 63;

    private static final ThreadLocal<ThreadState> THREAD_STATE = new ThreadLocal<>();
    private static final ClassValue<Boolean> IS_PROJECT_CLASS = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return JvmClass.defined(type.getName()) != null;
        }
    };

    private static final class ThreadState {
        /** Set during a hook, which may use maps itself. */
        boolean isInHook;
        Scope scope;
        MissTable misses;
        /** By getKind(); 0 until the first miss. */
        int[] costs;
    }

    /** The argument of computeIfAbsent or compute. */
    private static final class Computation {
        final Object map;
        final Object key;

        Computation(Object map, Object key) {
            this.map = map;
            this.key = key;
        }

        Function<Object, Object> wrap(Function<Object, ?> function) {
            return new Function<Object, Object>() {
                @Override
                public Object apply(Object argument) {
                    onLookup(null, map, key);
                    return finish(function.apply(argument));
                }
            };
        }

        BiFunction<Object, Object, Object> wrap(BiFunction<Object, Object, ?> function) {
            return new BiFunction<Object, Object, Object>() {
                @Override
                public Object apply(Object argument, Object previous) {
                    onLookup(null, map, key);
                    return finish(function.apply(argument, previous));
                }
            };
        }

        Object finish(Object value) {
            onPut(map, key, value);
            return value;
        }
    }

    private MapCaches() {}

    /** Loads the classes that the hooks use. Loading one later would call the hooks again through the transformer. */
    public static void loadClasses() {
        Object map = new AgentMap<>();
        Computation computation = new Computation(map, map);
        computation.wrap((Function<Object, ?>)null);
        computation.wrap((BiFunction<Object, Object, ?>)null);
        ThreadState state = enterHook();
        hashKey(state);
        IS_PROJECT_CLASS.get(ThreadState.class);
        TrackedMap.findOrCreate(map).addValue(0, new CachedValue(new IntSet().toSortedArray(), null, ""));
        Probes.rearm();
        state.isInHook = false;
    }

    /** Returns `result`, the value or node that a lookup found, or null after a miss. */
    public static Object onLookup(Object result, Object map, Object key) {
        if (isIgnored(map))
            return result;
        TrackedMap tracked = result == null ? null : TrackedMap.find(map);
        ThreadState state = result == null || tracked != null ? enterHook() : null;
        if (state == null)
            return result;
        try {
            if (tracked == null) {
                recordMiss(state, map, key);
            } else {
                CachedValue value = tracked.getValue(hashKey(key));
                if (value != null)
                    value.recordRead();
            }
        } finally {
            state.isInHook = false;
        }
        return result;
    }

    public static void onPut(Object map, Object key, Object value) { recordInsertion(map, key, value, false); }

    /** The value may be a placeholder, so a later put() of the key still completes the same miss. */
    public static void onPutIfAbsent(Object map, Object key, Object value) { recordInsertion(map, key, value, true); }

    /** Returns the replacement of the function that computeIfAbsent or compute was given. */
    @SuppressWarnings("unchecked")
    public static Object wrapFunction(Object function, Object map, Object key) {
        return function == null || isIgnored(map) ? function
                                                  : new Computation(map, key).wrap((Function<Object, ?>)function);
    }

    @SuppressWarnings("unchecked")
    public static Object wrapBiFunction(Object function, Object map, Object key) {
        return function == null || isIgnored(map)
            ? function
            : new Computation(map, key).wrap((BiFunction<Object, Object, ?>)function);
    }

    /** Returns whether `container` is a map that has been filled like a cache. */
    static boolean isCache(Object container) { return TrackedMap.find(container) != null; }

    private static boolean isIgnored(Object map) { return map instanceof AgentMap || Scopes.isIdle(); }

    /** Returns null inside another hook. */
    private static ThreadState enterHook() {
        ThreadState state = THREAD_STATE.get();
        if (state == null) {
            state = new ThreadState();
            THREAD_STATE.set(state);
        }
        if (state.isInHook)
            return null;
        Scope scope = Scopes.current();
        if (state.misses == null || state.scope != scope) {
            state.scope = scope;
            state.misses = new MissTable();
            state.costs = new int[KIND_COUNT];
        }
        state.isInHook = true;
        return state;
    }

    /** A negative position stands for a miss after which the probes were not rearmed. */
    private static void recordMiss(ThreadState state, Object map, Object key) {
        int kind = getKind(map, key);
        long position = Probes.getArmedPosition();
        if (position < 0 && state.costs[kind] < MAX_COST) {
            state.costs[kind]++;
            position = Probes.rearm();
        }
        state.costs[kind] = Math.max(1, state.costs[kind]);
        state.misses.add(makeTag(map, hashKey(key)), position);
    }

    private static void recordInsertion(Object map, Object key, Object value, boolean isPlaceholder) {
        ThreadState state = isIgnored(map) ? null : enterHook();
        if (state == null)
            return;
        try {
            int kind = getKind(map, key);
            if (state.costs[kind] == 0)
                return;
            int keyHash = hashKey(key);
            long tag = makeTag(map, keyHash);
            long start = state.misses.remove(tag);
            if (start == MissTable.ABSENT && !isPlaceholder)
                start = state.misses.remove(tag ^ PLACEHOLDER_BIT);
            else if (start != MissTable.ABSENT && isPlaceholder)
                state.misses.add(tag ^ PLACEHOLDER_BIT, start);
            if (start == MissTable.ABSENT || (start > 0 && start == Probes.getArmedPosition()))
                return;
            int[] ids = null;
            if (start > 0 && state.costs[kind] < MAX_COST) {
                state.costs[kind] += Probes.countPositionsSince(start) / POSITIONS_PER_COST;
                ids = Probes.collectSince(start);
            }
            if (ids == null)
                ids = Scopes.snapshotCurrent();
            if (ids.length > 0) {
                String typeName = value == null ? "null" : value.getClass().getName();
                TrackedMap.findOrCreate(map).addValue(keyHash, new CachedValue(ids, state.scope, typeName));
            }
        } finally {
            state.isInHook = false;
        }
    }

    private static int getKind(Object map, Object key) {
        int hash = map.getClass().hashCode() * 31 + (key == null ? 0 : key.getClass().hashCode());
        return hash & (KIND_COUNT - 1);
    }

    private static long makeTag(Object map, int keyHash) {
        return (long)(System.identityHashCode(map) | 1 << 30) << 32 | keyHash & 0xFFFFFFFFL;
    }

    /**
     * Keys whose hashCode() may run the project's code share the hash of their class, so that it runs no more often.
     */
    private static int hashKey(Object key) {
        if (key == null || key instanceof String)
            return key == null ? 0 : key.hashCode();
        Class<?> type = key.getClass();
        if (key instanceof Enum)
            return key.hashCode();
        if (key instanceof Collection || key instanceof Map)
            return type.getClassLoader() == null && key instanceof Collection ? hashElements((Collection<?>)key) : 0;
        if (type.getClassLoader() != null && IS_PROJECT_CLASS.get(type))
            return type.hashCode();
        try {
            return key.hashCode();
        } catch (RuntimeException unhashable) {
            // An empty map answers a lookup without hashing the key.
            return 0;
        }
    }

    private static int hashElements(Collection<?> elements) {
        int hash = elements.size();
        try {
            if (hash <= MAX_HASHED_ELEMENTS)
                for (Object element : elements)
                    hash += element instanceof Collection ? 0 : hashKey(element) * 0x9E3779B9;
        } catch (ConcurrentModificationException modified) {
            return 0;
        }
        return hash;
    }
}

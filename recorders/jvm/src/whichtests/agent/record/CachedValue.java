package whichtests.agent.record;

import java.util.Arrays;
import java.util.concurrent.ConcurrentMap;

/** The dependencies of one map entry: those that fired between the lookup that missed it and its insertion. */
final class CachedValue {
    /** Larger sets get a shared scope even for the scope that computed them, which bounds the cost of a cache hit. */
    private static final int MAX_REPLAYED_COUNT = 64;
    private static final ConcurrentMap<CachedValue, Dependency> SHARED = new AgentMap<>();
    private static final ConcurrentMap<String, Integer> LABEL_COUNTS = new AgentMap<>();

    private final int[] ids;
    private final Scope writer;
    private final String typeName;
    private volatile Dependency shared;

    /** `ids` is sorted and distinct. `writer` is null for a thread without a scope of its own. */
    CachedValue(int[] ids, Scope writer, String typeName) {
        this.ids = ids;
        this.writer = writer;
        this.typeName = typeName;
    }

    /** Returns a value with the dependencies of both this and `earlier`, which may be null. */
    CachedValue mergeWith(CachedValue earlier) {
        if (earlier == null || Arrays.equals(ids, earlier.ids))
            return this;
        IntSet union = new IntSet();
        for (int id : ids)
            union.add(id);
        for (int id : earlier.ids)
            union.add(id);
        return new CachedValue(union.toSortedArray(), writer == earlier.writer ? writer : null, typeName);
    }

    /** Makes the running code depend on the value. Its writer fires the probes again, for an enclosing region. */
    void recordRead() {
        if (ids.length <= MAX_REPLAYED_COUNT && (writer != null && writer == Scopes.current() || !containsCode())) {
            for (int id : ids)
                Probes.hit(id);
            return;
        }
        if (shared == null)
            shared = internDependency();
        Probes.hit(shared.id);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ids);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CachedValue && Arrays.equals(ids, ((CachedValue)other).ids);
    }

    private boolean containsCode() {
        for (int id : ids)
            if (Dependency.getById(id) instanceof Code)
                return true;
        return false;
    }

    private Dependency internDependency() {
        if (!SHARED.containsKey(this))
            SHARED.putIfAbsent(this, new Dependency() {
                private Scope scope;

                @Override
                void report(Scope user) {
                    if (user.hasAll(ids))
                        return;
                    if (scope == null)
                        scope = createScope();
                    scope.reportUseBy(user);
                }
            });
        return SHARED.get(this);
    }

    /** Runs under the lock of EventWriter. */
    private Scope createScope() {
        String label = "the cached " + typeName + (writer == null ? "" : " from " + writer.getDescription());
        int count = LABEL_COUNTS.getOrDefault(label, 0) + 1;
        LABEL_COUNTS.put(label, count);
        Scope scope = Scope.named(count == 1 ? label : label + " (" + count + ")");
        for (int id : ids)
            scope.add(id);
        return scope;
    }
}

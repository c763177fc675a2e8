package whichtests.agent.record;

import java.util.concurrent.ConcurrentMap;

/** A static field. Code that reads it depends on all that was done to assign it, or to fill the object in it. */
public final class StaticField extends SharedWork {
    private static final ConcurrentMap<String, StaticField> ALL = new AgentMap<>();
    private static final int HOT_REGION_COUNT = 10_000;

    final SharedState state;
    final StaticWrites.AssignedValue assignedValue = new StaticWrites.AssignedValue();
    /** The epoch in which class initialisers wrote the field too often to inspect the stack each time. */
    int initializerEpoch = -1;
    int initializerWriteCount;

    private final JvmClass owner;
    private final String name;
    private volatile StaticField declared;
    private volatile Scope scope;
    private volatile long copiedState = Scopes.MULTIPLE_SCOPES;
    /** A race on these two only moves the moment at which the field turns hot. */
    private int regionCount;
    private int regionEpoch;

    private StaticField(JvmClass owner, String name) {
        this.owner = owner;
        this.name = name;
        state = new SharedState("field " + owner.name + "." + name, true);
    }

    /** `owner` may have inherited the field. */
    public static StaticField of(JvmClass owner, String name) {
        String key = owner.name + "." + name;
        StaticField existing = ALL.get(key);
        if (existing == null)
            ALL.putIfAbsent(key, new StaticField(owner, name));
        return existing != null ? existing : ALL.get(key);
    }

    /** Returns the field of the class that declares it, or this if that class is not the project's or not loaded. */
    StaticField resolve() {
        if (declared == null) {
            JvmClass declarer = owner.findDeclaringClass(name);
            if (declarer == null)
                return this;
            declared = of(declarer, name);
        }
        return declared;
    }

    /** Counts a region, and says whether the one open scope has had very many for this field. */
    boolean isHot() {
        int epoch = Scopes.epoch();
        if (regionEpoch != epoch) {
            regionEpoch = epoch;
            regionCount = 0;
        }
        if (regionCount >= HOT_REGION_COUNT)
            return Scopes.state() != Scopes.MULTIPLE_SCOPES;
        regionCount++;
        return false;
    }

    void copyCurrentScope() {
        long state = Scopes.state();
        if (state != Scopes.MULTIPLE_SCOPES && state == copiedState)
            return;
        Scopes.copyCurrentTo(getScopeFor(null));
        copiedState = state;
    }

    @Override
    Scope getScopeFor(Object unused) {
        if (scope != null)
            return scope;
        Scope found = Scope.named("the field " + resolve().owner.name + "." + name);
        if (declared != null)
            scope = found;
        return found;
    }

    @Override
    void report(Scope reader) {
        Scope written = getScopeFor(null);
        if (written.size() > 0)
            written.reportUseBy(reader);
        resolve().state.reportReadBy(reader);
    }
}

package whichtests.agent.record;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentMap;

/**
 * A value that objects compute once and cache. Most objects do not outlive their test, so it is tracked per object, and
 * becomes shared work only when another scope accesses the same object.
 */
public final class ObjectCache extends SharedWork {
    /** Further objects of one scope share the overflow scope, which bounds time and memory. */
    private static final int OWNERS_PER_SCOPE = 4096;

    private final String label;
    private final ConcurrentMap<Object, Owner> owners = new AgentMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private volatile Scope overflow;
    private Scope lastWriter;
    private Scope lastWork;
    private int lastWriterOwnerCount;

    private static final class Owner extends WeakReference<Object> {
        final int hash;
        final Scope writer;
        final Scope work;

        Owner(Object object, ReferenceQueue<Object> queue, Scope writer, Scope work) {
            super(object, queue);
            this.hash = System.identityHashCode(object);
            this.writer = writer;
            this.work = work;
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other == this;
        }
    }

    /** Finds an object's Owner without a call to the object's own methods. */
    private static final class Lookup {
        final Object object;

        Lookup(Object object) { this.object = object; }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Owner && ((Owner)other).get() == object;
        }
    }

    public ObjectCache(String label) { this.label = label; }

    @Override
    boolean recordRead(Object object) {
        Owner owner = owners.isEmpty() ? null : owners.get(new Lookup(object));
        if (owner == null && overflow != null)
            Probes.hit(id);
        else if (owner != null && (owner.writer == null || owner.writer != Scopes.current()))
            Probes.hit(owner.work.asDependency().id);
        return owner != null;
    }

    @Override
    Scope getScopeFor(Object object) {
        Owner existing = owners.get(new Lookup(object));
        return existing != null ? existing.work : registerOwner(object, Scopes.current());
    }

    @Override
    void report(Scope user) {
        overflow.reportUseBy(user);
    }

    private synchronized Scope registerOwner(Object object, Scope writer) {
        for (Reference<?> reference = collected.poll(); reference != null; reference = collected.poll())
            owners.remove(reference);
        if (lastWork == null || writer != lastWriter) {
            lastWriter = writer;
            lastWork = Scope.named(label + " from " + (writer == null ? "a thread" : writer.getDescription()));
            lastWriterOwnerCount = 0;
        }
        if (++lastWriterOwnerCount > OWNERS_PER_SCOPE) {
            if (overflow == null)
                overflow = Scope.named(label);
            return overflow;
        }
        Owner owner = new Owner(object, collected, writer, lastWork);
        owners.put(owner, owner);
        return lastWork;
    }
}

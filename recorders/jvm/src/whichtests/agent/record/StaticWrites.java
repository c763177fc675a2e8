package whichtests.agent.record;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;

/** What instrumented code calls before it changes a static field other than by lazy initialisation. */
public final class StaticWrites {
    private static final int MAX_DIGEST_DEPTH = 2;
    private static final int MAX_DIGESTED_ELEMENTS = 256;

    /** The last value that was assigned to a field. */
    static final class AssignedValue implements LongSupplier {
        long digest;

        @Override
        public long getAsLong() {
            return digest;
        }
    }

    private StaticWrites() {}

    /** Takes the bits of primitive values. */
    public static void onAssign(long newValue, long oldValue, int fieldId) {
        StaticField field = ((StaticField)Dependency.getById(fieldId)).resolve();
        if (startsWrite(field)) {
            field.assignedValue.digest = oldValue;
            field.state.recordWrite(field.assignedValue, true);
        }
        field.assignedValue.digest = newValue;
    }

    public static void onAssign(Object newValue, Object oldValue, int fieldId) {
        onAssign(computeDigest(newValue, 0), computeDigest(oldValue, 0), fieldId);
    }

    /** The container in the field is about to get an element. */
    public static void onStore(Object container, int fieldId) { recordMutation(container, fieldId, false); }

    public static void onClear(Object container, int fieldId) { recordMutation(container, fieldId, true); }

    private static void recordMutation(Object container, int fieldId, boolean overwrites) {
        StaticField field = ((StaticField)Dependency.getById(fieldId)).resolve();
        if (container == null || !startsWrite(field))
            return;
        field.state.recordWrite(() -> {
            // A reader refills a cache by itself, so it does not need the writer.
            if (MapCaches.isCache(container))
                field.state.discardWrite();
            return computeDigest(container, MAX_DIGEST_DEPTH);
        }, overwrites);
    }

    /** A class initialiser runs for whichever test comes first, so its writes are no test's. */
    private static boolean startsWrite(StaticField field) {
        if (field.state.ignoresWrite() || field.initializerEpoch == Scopes.epoch())
            return false;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                if (++field.initializerWriteCount % 1000 == 0)
                    field.initializerEpoch = Scopes.epoch();
                return false;
            }
        }
        return true;
    }

    /** Hashes the content of the JDK's values and containers, and the identity of other objects. */
    private static long computeDigest(Object value, int depth) {
        if (value == null)
            return 0;
        if (value instanceof String || value instanceof Boolean || value instanceof Character)
            return value.hashCode() + 1L;
        if (value.getClass().getClassLoader() == null) {
            if (value instanceof Number)
                return Double.doubleToLongBits(((Number)value).doubleValue()) + ((Number)value).longValue() + 1;
            if (value instanceof AtomicBoolean)
                return ((AtomicBoolean)value).get() ? 2 : 1;
            if (depth > 0 && value instanceof AtomicReference)
                return computeDigest(((AtomicReference<?>)value).get(), depth - 1);
            if (depth > 0 && value instanceof Map)
                return digestElements(((Map<?, ?>)value).keySet(), 0) * 31 +
                    digestElements(((Map<?, ?>)value).values(), depth - 1);
            if (depth > 0 && value instanceof Collection)
                return digestElements((Collection<?>)value, depth - 1);
        }
        return System.identityHashCode(value);
    }

    private static long digestElements(Collection<?> elements, int depth) {
        long digest = elements.size();
        int count = 0;
        try {
            for (Object element : elements) {
                if (++count > MAX_DIGESTED_ELEMENTS)
                    break;
                digest += computeDigest(element, depth) * 0x9E3779B97F4A7C15L;
            }
        } catch (RuntimeException modifiedConcurrently) {
            return System.nanoTime();
        }
        return digest;
    }
}

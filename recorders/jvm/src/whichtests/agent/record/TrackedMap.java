package whichtests.agent.record;

import java.lang.ref.WeakReference;

/**
 * The cached values of one map, by the hash of their keys. It runs inside the JDK's maps, so it uses none of them, and
 * it refers to the map weakly and to no key or value.
 */
final class TrackedMap extends WeakReference<Object> {
    private static final int MIN_TABLE_SIZE = 1 << 10;
    /** Further keys share the existing slots, which bounds memory and only adds dependencies. */
    private static final int MAX_SLOT_COUNT = 1 << 14;

    /** Open addressing by identity hash. Readers take no lock. */
    private static volatile TrackedMap[] table = new TrackedMap[MIN_TABLE_SIZE];
    private static int tableCount;

    private final int identityHash;
    private int[] keyHashes = new int[2];
    private CachedValue[] values = new CachedValue[2];
    private int valueCount;
    private CachedValue[] overflow;

    private TrackedMap(Object map) {
        super(map);
        identityHash = System.identityHashCode(map);
    }

    /** Returns null unless `map` has a cached value. */
    static TrackedMap find(Object map) {
        int hash = System.identityHashCode(map);
        TrackedMap[] slots = table;
        for (int index = hash;; index++) {
            TrackedMap tracked = slots[index & (slots.length - 1)];
            if (tracked == null || (tracked.identityHash == hash && tracked.get() == map))
                return tracked;
        }
    }

    static synchronized TrackedMap findOrCreate(Object map) {
        TrackedMap tracked = find(map);
        if (tracked != null)
            return tracked;
        if (++tableCount * 2 > table.length)
            rebuildTable();
        tracked = new TrackedMap(map);
        insert(table, tracked);
        return tracked;
    }

    /** Returns null if the key's value has no dependencies. */
    synchronized CachedValue getValue(int keyHash) {
        CachedValue value = values[findSlot(keyHash)];
        return value != null || overflow == null ? value : overflow[keyHash & (overflow.length - 1)];
    }

    synchronized void addValue(int keyHash, CachedValue value) {
        int slot = findSlot(keyHash);
        if (values[slot] == null && (valueCount + 1) * 2 > values.length) {
            if (values.length == MAX_SLOT_COUNT) {
                addOverflow(keyHash, value);
                return;
            }
            grow();
            slot = findSlot(keyHash);
        }
        valueCount += values[slot] == null ? 1 : 0;
        keyHashes[slot] = keyHash;
        values[slot] = value.mergeWith(values[slot]);
    }

    private void addOverflow(int keyHash, CachedValue value) {
        if (overflow == null)
            overflow = new CachedValue[MAX_SLOT_COUNT];
        int slot = keyHash & (overflow.length - 1);
        overflow[slot] = value.mergeWith(overflow[slot]);
    }

    private int findSlot(int keyHash) {
        int mask = values.length - 1;
        int slot = (keyHash * 0x9E3779B9 >>> 16) & mask;
        while (values[slot] != null && keyHashes[slot] != keyHash)
            slot = (slot + 1) & mask;
        return slot;
    }

    private void grow() {
        int[] oldHashes = keyHashes;
        CachedValue[] oldValues = values;
        keyHashes = new int[oldValues.length * 2];
        values = new CachedValue[oldValues.length * 2];
        for (int index = 0; index < oldValues.length; index++) {
            if (oldValues[index] == null)
                continue;
            int slot = findSlot(oldHashes[index]);
            keyHashes[slot] = oldHashes[index];
            values[slot] = oldValues[index];
        }
    }

    /** Drops the maps that were garbage collected. */
    private static void rebuildTable() {
        TrackedMap[] live = new TrackedMap[tableCount];
        int count = 0;
        for (TrackedMap tracked : table)
            if (tracked != null && tracked.get() != null)
                live[count++] = tracked;
        TrackedMap[] slots = new TrackedMap[Math.max(MIN_TABLE_SIZE, Integer.highestOneBit(count) * 8)];
        for (int index = 0; index < count; index++)
            insert(slots, live[index]);
        table = slots;
        tableCount = count + 1;
    }

    private static void insert(TrackedMap[] slots, TrackedMap tracked) {
        int index = tracked.identityHash;
        while (slots[index & (slots.length - 1)] != null)
            index++;
        slots[index & (slots.length - 1)] = tracked;
    }
}

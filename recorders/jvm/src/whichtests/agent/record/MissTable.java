package whichtests.agent.record;

/** The map lookups that missed on one thread in one scope, each with the position of the probes' ring at that time. */
final class MissTable {
    static final long ABSENT = 0;

    private static final int MAX_SLOT_COUNT = 1 << 17;
    private static final int RECENT_COUNT = 1 << 10;

    private long[] tags = new long[16];
    private long[] positions = new long[16];
    private int count;
    /** Most misses are never followed by an insertion. Once the table is full, new ones replace each other here. */
    private long[] recentTags;
    private long[] recentPositions;

    /** Keeps the position of an earlier miss with the same `tag`, which is not 0. */
    void add(long tag, long position) {
        int slot = findSlot(tag);
        if (tags[slot] == 0 && count * 2 >= tags.length) {
            if (tags.length == MAX_SLOT_COUNT) {
                addRecent(tag, position);
                return;
            }
            grow();
            slot = findSlot(tag);
        }
        count += tags[slot] == 0 ? 1 : 0;
        tags[slot] = tag;
        if (positions[slot] == ABSENT)
            positions[slot] = position;
    }

    /** Returns the position of the miss, or ABSENT. */
    long remove(long tag) {
        int slot = findSlot(tag);
        long[] source = positions;
        if (tags[slot] == 0) {
            slot = hashTag(tag) & (RECENT_COUNT - 1);
            if (recentTags == null || recentTags[slot] != tag)
                return ABSENT;
            source = recentPositions;
        }
        long position = source[slot];
        source[slot] = ABSENT;
        return position;
    }

    private void addRecent(long tag, long position) {
        if (recentTags == null) {
            recentTags = new long[RECENT_COUNT];
            recentPositions = new long[RECENT_COUNT];
        }
        int slot = hashTag(tag) & (RECENT_COUNT - 1);
        if (recentTags[slot] != tag || recentPositions[slot] == ABSENT)
            recentPositions[slot] = position;
        recentTags[slot] = tag;
    }

    private int findSlot(long tag) {
        int mask = tags.length - 1;
        int slot = hashTag(tag) & mask;
        while (tags[slot] != 0 && tags[slot] != tag)
            slot = (slot + 1) & mask;
        return slot;
    }

    /** Drops the forgotten misses, and doubles the table if most remain. */
    private void grow() {
        long[] oldTags = tags;
        long[] oldPositions = positions;
        count = 0;
        for (long position : oldPositions)
            count += position == ABSENT ? 0 : 1;
        tags = new long[count * 4 > oldTags.length ? oldTags.length * 2 : oldTags.length];
        positions = new long[tags.length];
        for (int index = 0; index < oldTags.length; index++) {
            if (oldPositions[index] == ABSENT)
                continue;
            int slot = findSlot(oldTags[index]);
            tags[slot] = oldTags[index];
            positions[slot] = oldPositions[index];
        }
    }

    private static int hashTag(long tag) { return (int)(tag * 0x9E3779B97F4A7C15L >>> 40); }
}

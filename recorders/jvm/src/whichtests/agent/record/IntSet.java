package whichtests.agent.record;

import java.util.Arrays;

/** Positive numbers in the order of their addition. contains() needs no lock, but may then miss a recent one. */
final class IntSet {
    private int[] slots = new int[8];
    private int[] ordered = new int[4];
    private int size;

    int size() { return size; }

    int get(int index) { return ordered[index]; }

    boolean contains(int value) {
        int[] table = slots;
        return table[findSlot(table, value)] == value;
    }

    void add(int value) {
        if (contains(value))
            return;
        if (size == ordered.length)
            grow();
        slots[findSlot(slots, value)] = value;
        ordered[size++] = value;
    }

    int[] toSortedArray() {
        int[] values = Arrays.copyOf(ordered, size);
        Arrays.sort(values);
        return values;
    }

    private void grow() {
        int[] larger = new int[slots.length * 2];
        for (int value : ordered)
            larger[findSlot(larger, value)] = value;
        ordered = Arrays.copyOf(ordered, ordered.length * 2);
        slots = larger;
    }

    private static int findSlot(int[] table, int value) {
        int mask = table.length - 1;
        int slot = (value * 0x9E3779B9 >>> 8) & mask;
        while (table[slot] != 0 && table[slot] != value)
            slot = (slot + 1) & mask;
        return slot;
    }
}

package whichtests.agent.frameworks;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import whichtests.agent.record.Project;
import whichtests.agent.record.Records;

/** Which tests to skip, and which to run first. */
public final class Plan {
    static final int UNRANKED = Integer.MAX_VALUE;

    /** By test, and by outermost class. */
    private static final Map<String, Integer> RANKS = new HashMap<>();
    private static final Set<String> SKIPPED = new HashSet<>();
    /** Tells the other forks and modules that a test has failed. */
    private static final File STOP = new File(Project.DIRECTORY, "stop");
    private static boolean skipsUnknown;
    private static boolean failsFast;
    private static boolean keepsOrder;

    private Plan() {}

    static void load() throws IOException {
        for (String[] record : Records.read(new File(System.getenv("WHICHTESTS_PLAN")))) {
            if (record[0].equals("first")) {
                int rank = RANKS.size();
                RANKS.putIfAbsent(record[1], rank);
                RANKS.putIfAbsent(TestCase.getOutermostClass(record[1]), rank);
            } else if (record[0].equals("skip")) {
                SKIPPED.add(record[1]);
            }
            skipsUnknown |= record[0].equals("unknown");
            failsFast |= record[0].equals("fail-fast");
            keepsOrder |= record[0].equals("keep-order");
        }
    }

    static boolean skips(TestCase test) {
        return !RANKS.containsKey(test.id) && (skipsUnknown || SKIPPED.contains(test.id));
    }

    static boolean skipsAll(Collection<TestCase> tests) {
        return !tests.isEmpty() && tests.stream().allMatch(Plan::skips);
    }

    static int getRank(Collection<TestCase> tests) {
        int best = UNRANKED;
        for (TestCase test : tests)
            best = Math.min(best, RANKS.getOrDefault(test.id, UNRANKED));
        return best;
    }

    static int getRank(Class<?> type) {
        return RANKS.getOrDefault(TestCase.getOutermostClass(type.getName()), UNRANKED);
    }

    /** Items of equal rank keep their order, and so do all if the plan has `keep-order`. */
    static <T> List<T> sorted(Collection<T> items, ToIntFunction<T> rank) {
        if (keepsOrder)
            return new ArrayList<>(items);
        Map<T, Integer> ranks = new IdentityHashMap<>();
        for (T item : items)
            ranks.put(item, rank.applyAsInt(item));
        List<T> sorted = new ArrayList<>(items);
        sorted.sort(Comparator.comparing(ranks::get));
        return sorted;
    }

    /** Sorts the set of classes that Surefire is about to run. */
    public static Object order(Object classes) {
        if (classes == null || TestLog.isBusy())
            return classes;
        return new LinkedHashSet<>(sorted(new ArrayList<Object>((Set<?>)classes), type -> getRank((Class<?>)type)));
    }

    static void recordFailure() {
        try {
            if (failsFast)
                STOP.createNewFile();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static boolean hasStopped() { return failsFast && STOP.exists(); }
}

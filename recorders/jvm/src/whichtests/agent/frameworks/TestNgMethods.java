package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import whichtests.agent.record.EventWriter;

/** Applies the plan to the methods of one TestNG `<test>`. */
final class TestNgMethods {
    private final List<Entry> entries = new ArrayList<>();
    /** The classes that give priorities, whose tests may build on each other. */
    private final Set<Class<?>> orderedClasses = new HashSet<>();

    private static final class Entry {
        final Object instance;
        final Object method;
        final Class<?> type;
        final TestCase test;
        final int priority;

        Entry(Object instance) {
            this.instance = instance;
            method = call(instance, "getMethod");
            type = getTestClass(method);
            test = getTestCase(method);
            priority = call(method, "getPriority");
        }
    }

    TestNgMethods(List<?> instances) {
        for (Object instance : instances) {
            Entry entry = new Entry(instance);
            entries.add(entry);
            TestLog.found(entry.test);
            if (entry.priority != 0)
                orderedClasses.add(entry.type);
        }
        EventWriter.flush();
    }

    static Class<?> getTestClass(Object method) {
        Object instance = call(method, "getInstance");
        return instance != null ? instance.getClass() : call(method, "getRealClass");
    }

    /** Data providers and invocation counts repeat a method. */
    static TestCase getTestCase(Object method) {
        Object executable = call(method, "getConstructorOrMethod");
        Class<?>[] parameters = call(executable, "getParameterTypes");
        int invocations = call(method, "getInvocationCount");
        boolean hasSiblings = parameters.length > 0 || invocations > 1;
        return TestCase.of(getTestClass(method).getName(), call(method, "getMethodName"), hasSiblings);
    }

    /** The IMethodInstances to run. Their order overrides TestNG's, so it must respect priorities. */
    List<Object> planned() {
        Map<Class<?>, Integer> positions = new HashMap<>();
        for (Entry entry : Plan.sorted(entries, entry -> Plan.getRank(entry.type)))
            positions.putIfAbsent(entry.type, positions.size());
        List<Entry> selected = Plan.sorted(selected(), this::getRank);
        selected.sort(Comparator.comparing(entry -> positions.get(entry.type)));
        selected.sort(Comparator.comparing(entry -> entry.priority));
        return selected.stream().map(entry -> entry.instance).collect(Collectors.toList());
    }

    private int getRank(Entry entry) {
        return orderedClasses.contains(entry.type) ? Plan.UNRANKED : Plan.getRank(Collections.singleton(entry.test));
    }

    /** Those that the plan does not skip, and all that they need. */
    private List<Entry> selected() {
        Deque<Entry> pending =
            entries.stream().filter(entry -> !Plan.skips(entry.test)).collect(Collectors.toCollection(ArrayDeque::new));
        Set<Entry> selected = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!pending.isEmpty()) {
            Entry entry = pending.pop();
            if (!selected.add(entry))
                continue;
            for (Entry prerequisites : findPrerequisites(entry)) {
                entry.test.scope().add(prerequisites.test.scope().asDependency());
                pending.add(prerequisites);
            }
        }
        return entries.stream().filter(selected::contains).collect(Collectors.toList());
    }

    private List<Entry> findPrerequisites(Entry entry) {
        String[] methods = call(entry.method, "getMethodsDependedUpon");
        String[] groups = call(entry.method, "getGroupsDependedUpon");
        boolean hasFixedOrder = orderedClasses.contains(entry.type);
        List<Entry> prerequisites = new ArrayList<>();
        if (methods.length > 0 || groups.length > 0 || hasFixedOrder)
            for (Entry other : entries)
                if ((hasFixedOrder && other.type == entry.type && other.priority < entry.priority) ||
                    isNamedBy(other, methods) || isInGroups(other, groups))
                    prerequisites.add(other);
        return prerequisites;
    }

    /** A dependency names the class that declares the method, which need not be the one that runs it. */
    private static boolean isNamedBy(Entry entry, String[] patterns) {
        for (String pattern : patterns)
            for (Class<?> type = entry.type; type != null; type = type.getSuperclass())
                if (matches(pattern, type.getName() + "." + entry.test.method) || matches(pattern, entry.test.method))
                    return true;
        return false;
    }

    private static boolean isInGroups(Entry entry, String[] patterns) {
        for (String pattern : patterns)
            for (String group : Reflect.<String[]>call(entry.method, "getGroups"))
                if (matches(pattern, group))
                    return true;
        return false;
    }

    private static boolean matches(String pattern, String name) {
        try {
            return pattern.equals(name) || Pattern.matches(pattern, name);
        } catch (PatternSyntaxException literal) {
            return false;
        }
    }
}

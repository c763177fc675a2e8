package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import whichtests.agent.record.EventWriter;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Applies the plan to JUnit 4's runners, and attributes what they do around their tests to the class's set-up. */
public final class JUnit4Runners {
    private static final Map<Object, Scopes.Activation> OPEN = Collections.synchronizedMap(new IdentityHashMap<>());
    private static final Map<Object, Class<?>> BUILT_FOR = Collections.synchronizedMap(new WeakHashMap<>());

    /** A runner's children, which end early once a test has failed under --fail-fast. */
    private static final class Children extends AbstractList<Object> {
        private final List<Object> children;

        Children(List<Object> children) { this.children = children; }

        @Override
        public Object get(int index) {
            return children.get(index);
        }

        @Override
        public int size() {
            return children.size();
        }

        @Override
        public Iterator<Object> iterator() {
            Iterator<Object> all = children.iterator();
            return new Iterator<Object>() {
                @Override
                public boolean hasNext() {
                    return all.hasNext() && !Plan.hasStopped();
                }

                @Override
                public Object next() {
                    return all.next();
                }
            };
        }
    }

    private JUnit4Runners() {}

    /** Building a runner calls the class's `@Parameters` or `suite()`. */
    public static void building(Object type) {
        if (!TestLog.isBusy() && !OPEN.containsKey(type))
            OPEN.put(type, Scopes.open(TestCase.getSetUpScope(((Class<?>)type).getName())));
    }

    public static Object built(Object runner, Object type) {
        if (runner != null)
            BUILT_FOR.put(runner, (Class<?>)type);
        Scopes.Activation activation = OPEN.remove(type);
        if (activation != null)
            activation.close();
        return runner;
    }

    public static boolean skipsRun(Object runner, Object notifier) {
        if (!TestLog.accepts(notifier))
            return Plan.hasStopped();
        Class<?> type = getTestClass(runner);
        List<TestCase> tests = Descriptions.collectTests(call(runner, "getDescription"));
        tests.forEach(TestLog::found);
        EventWriter.flush();
        if (Plan.skipsAll(tests) || Plan.hasStopped())
            return true;

        boolean hasFixedOrder = type != null && Reflect.annotation(type, "FixMethodOrder") != null;
        if (hasFixedOrder)
            TestLog.linkTests(tests);
        if (loadParentRunner(runner).isInstance(runner))
            planChildren(runner, hasFixedOrder);
        open(runner, type);
        return false;
    }

    public static void finished(Object runner) {
        Scopes.Activation activation = OPEN.remove(runner);
        if (activation == null)
            return;
        activation.close();
        TestLog.exit();
    }

    /** JUnit 3's cases have no runner that could drop them. */
    public static boolean skipsCase(Object testCase) {
        Scope current = Scopes.current();
        if (OPEN.isEmpty() || current == null || current.isTest())
            return false;
        String name = call(testCase, "getName");
        return name != null &&
            (Plan.hasStopped() || Plan.skips(Descriptions.getTestCase(testCase.getClass().getName(), name)));
    }

    private static void open(Object runner, Class<?> type) {
        Scope outer = Scopes.isIdle() ? Scope.PROCESS : Scopes.current();
        Scope setUp = type != null ? TestCase.getSetUpScope(type.getName()) : Scope.PROCESS;
        if (outer != null)
            setUp.add(outer.asDependency());
        TestLog.enter();
        OPEN.put(runner, Scopes.open(setUp));
    }

    /** A suite's classes keep their order, since they may build on each other. */
    private static void planChildren(Object runner, boolean hasFixedOrder) {
        List<Object> children = new ArrayList<>(Reflect.<Collection<?>>call(runner, "getFilteredChildren"));
        if (!hasFixedOrder)
            children.removeIf(child -> Plan.skipsAll(collectChildTests(runner, child)));
        if (!hasFixedOrder && !Reflect.loadClass(runner, "org.junit.runners.Suite").isInstance(runner))
            children = Plan.sorted(children, child -> Plan.getRank(collectChildTests(runner, child)));
        Reflect.set(runner, loadParentRunner(runner), new Children(children), "filteredChildren", "fFilteredChildren");
    }

    private static List<TestCase> collectChildTests(Object runner, Object child) {
        return Descriptions.collectTests(call(runner, "describeChild", child));
    }

    private static Class<?> getTestClass(Object runner) {
        if (BUILT_FOR.containsKey(runner) || !loadParentRunner(runner).isInstance(runner))
            return BUILT_FOR.get(runner);
        return call(Reflect.<Object>call(runner, "getTestClass"), "getJavaClass");
    }

    private static Class<?> loadParentRunner(Object runner) {
        return Reflect.loadClass(runner, "org.junit.runners.ParentRunner");
    }
}

package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.ArrayList;
import java.util.List;
import whichtests.agent.record.EventWriter;

/** Applies the plan to what the JUnit Platform has discovered. */
public final class PlatformFilter {
    private static volatile boolean ordersClasses = true;
    private static volatile boolean ordersMethods = true;

    private PlatformFilter() {}

    /** The launcher stops at the first filter that excludes a test, so this one sees only what the user's let pass. */
    public static Object addTo(Object filters, Object request) {
        if (TestLog.isBusy())
            return filters;
        Object parameters = call(request, "getConfigurationParameters");
        ordersClasses = call(parameters, "get", "junit.jupiter.testclass.order.default") == null;
        ordersMethods = call(parameters, "get", "junit.jupiter.testmethod.order.default") == null;

        Class<?> results = Reflect.loadClass(request, "org.junit.platform.engine.FilterResult");
        List<Object> all = new ArrayList<>((List<?>)filters);
        all.add(Reflect.implement(request, (proxy, method, arguments) -> {
            if (!method.getName().equals("apply"))
                throw new UnsupportedOperationException(method.getName());
            return call(results, skips(arguments[0]) ? "excluded" : "included", "not impacted");
        }, "org.junit.platform.launcher.PostDiscoveryFilter"));
        return all;
    }

    /** Sorts the children of a container that is about to run, unless the user has chosen their order. */
    static void order(Object container) {
        boolean isEngine = Descriptors.getParent(container) == null;
        String kind = container.getClass().getName();
        boolean mayReorder = isEngine ? ordersClasses && (kind.contains(".jupiter.") || kind.contains(".vintage."))
                                      : ordersMethods && kind.contains(".jupiter.") &&
                                            !Descriptors.hasFixedOrder(container) &&
                                            !Descriptors.ordersNestedClasses(container);
        if (!mayReorder)
            return;
        List<Object> children = Descriptors.getChildren(container);
        List<Object> sorted = Plan.sorted(children, child -> Plan.getRank(Descriptors.collectTests(child)));
        if (sorted.equals(children))
            return;
        for (Object child : sorted) {
            call(container, "removeChild", child);
            call(container, "addChild", child);
        }
    }

    private static boolean skips(Object node) {
        Object testNode = Descriptors.findTestNode(node);
        if (testNode == null || Descriptors.isTestNg(node) || !Descriptors.getChildren(node).isEmpty())
            return false;
        TestCase test = Descriptors.getTestCase(testNode);
        TestLog.found(test);
        EventWriter.flush();
        Object parent = Descriptors.getParent(testNode);
        return Plan.skips(test) &&
            (!Descriptors.hasFixedOrder(parent) || Plan.skipsAll(Descriptors.collectTests(parent)));
    }
}

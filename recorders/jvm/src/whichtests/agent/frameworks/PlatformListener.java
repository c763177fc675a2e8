package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import whichtests.agent.frameworks.TestLog.Outcome;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Follows every engine of the JUnit Platform: Jupiter, Vintage and others. */
public final class PlatformListener {
    private static final Map<Object, Node> STARTED = Collections.synchronizedMap(new IdentityHashMap<>());

    /** A node that has started. It inherits from its parent what it does not open itself. */
    private static final class Node {
        Scope setUp;
        TestLog.RunningTest test;
        boolean isTest;
        Scopes.Activation activation;
        /** Engines drop nodes once they have run. */
        List<TestCase> tests;
    }

    private PlatformListener() {}

    public static void started(Object launcher, Object descriptor) {
        if (Descriptors.isTestNg(descriptor) || !TestLog.accepts(launcher))
            return;
        Node node = createNode(descriptor);
        if (node.test != null) {
            node.activation = Scopes.open(node.test.test.scope());
        } else if (Descriptors.findTestNode(descriptor) != null) {
            node.isTest = true;
            node.test = TestLog.start(Descriptors.getTestCase(descriptor), node.setUp);
        } else {
            startContainer(node, descriptor);
        }
        STARTED.put(descriptor, node);
    }

    public static void skipped(Object launcher, Object descriptor) {
        if (Descriptors.isTestNg(descriptor) || !TestLog.accepts(launcher) || Plan.hasStopped())
            return;
        Node node = createNode(descriptor);
        if (node.test == null)
            TestLog.reportOutcome(Descriptors.collectTests(descriptor), Outcome.SKIPPED, node.setUp);
    }

    public static void finished(Object launcher, Object descriptor, Object result) {
        Node node = TestLog.accepts(launcher) ? STARTED.remove(descriptor) : null;
        if (node == null)
            return;
        if (node.activation != null)
            node.activation.close();
        String status = call(result, "getStatus").toString();
        Outcome outcome = status.equals("FAILED")    ? Outcome.FAILED
                          : status.equals("ABORTED") ? Outcome.SKIPPED
                                                     : Outcome.PASSED;
        if (node.test == null) {
            finishContainer(node, outcome);
            return;
        }
        if (node.isTest || outcome == Outcome.FAILED)
            node.test.recordOutcome(outcome);
        if (node.isTest)
            TestLog.end(node.test);
    }

    /** Makes Jupiter skip what is left after a failure. A test that has begun runs all its cases. */
    public static Object skipIfStopped(Object skipResult, Object descriptor) {
        Node parent = Plan.hasStopped() ? STARTED.get(Descriptors.getParent(descriptor)) : null;
        if (parent == null || parent.test != null)
            return skipResult;
        return call(skipResult.getClass(), "skip", "whichtests stops at the first failure");
    }

    private static Node createNode(Object descriptor) {
        Node parent = STARTED.get(Descriptors.getParent(descriptor));
        Node node = new Node();
        if (parent != null) {
            node.setUp = parent.setUp;
            node.test = parent.test;
        }
        return node;
    }

    private static void startContainer(Node node, Object descriptor) {
        TestLog.enter();
        PlatformFilter.order(descriptor);
        node.tests = Descriptors.collectTests(descriptor);
        if (Descriptors.getClassName(descriptor) != null) {
            Scope outer = node.setUp;
            node.setUp = TestCase.getSetUpScope(Descriptors.getRuntimeName(descriptor));
            if (outer != null)
                node.setUp.add(outer.asDependency());
            if (Descriptors.hasFixedOrder(descriptor))
                TestLog.linkTests(node.tests);
        }
        if (node.setUp != null)
            node.activation = Scopes.open(node.setUp);
    }

    private static void finishContainer(Node node, Outcome outcome) {
        if (outcome != Outcome.PASSED)
            TestLog.reportOutcome(node.tests, outcome, node.setUp);
        TestLog.finishClass();
        TestLog.exit();
    }
}

package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Reads the JUnit Platform's tree of TestDescriptors. A test is the topmost node that stands for a method, so the
 * invocations of a parameterised test and the tests of a dependencyory belong to it.
 */
final class Descriptors {
    private static final ClassValue<Boolean> HAS_FIXED_ORDER = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            Annotation order = Reflect.annotation(type, "TestMethodOrder");
            if (order != null)
                return !order.toString().contains("Random");
            if (Reflect.annotation(type, "FixMethodOrder") != null || Reflect.annotation(type, "Stepwise") != null)
                return true;
            for (Method method : type.getDeclaredMethods())
                for (Annotation annotation : method.getDeclaredAnnotations())
                    if (annotation.annotationType().getName().equals("org.junit.jupiter.api.Order"))
                        return true;
            return false;
        }
    };

    private Descriptors() {}

    /** The TestNG engine's nodes are left to TestNgListener, which also sees the dependencies between tests. */
    static boolean isTestNg(Object node) { return node.getClass().getName().startsWith("org.junit.support.testng."); }

    static Object getParent(Object node) { return call(node, "getParent"); }

    static List<Object> getChildren(Object node) {
        return new ArrayList<>(Reflect.<Collection<?>>call(node, "getChildren"));
    }

    /** The node of the test that `node` is or belongs to; null for a container of tests. */
    static Object findTestNode(Object node) {
        Object topmost = null;
        for (Object ancestor = node; ancestor != null; ancestor = getParent(ancestor))
            if (getSource(ancestor, "MethodSource") != null)
                topmost = ancestor;
        return topmost != null || !Reflect.<Boolean>call(node, "isTest") ? topmost : node;
    }

    static TestCase getTestCase(Object testNode) {
        Object method = getSource(testNode, "MethodSource");
        Object container = findClassNode(testNode);
        if (method == null && container == null) {
            String name = call(testNode, "getDisplayName");
            return new TestCase(call(testNode, "getUniqueId").toString(), "", name, false);
        }
        Object parent = getParent(testNode);
        boolean hasSiblings = parent != container || isClassTemplate(parent);
        if (method == null)
            return TestCase.of(getClassName(container), call(testNode, "getDisplayName"), hasSiblings);
        String className = call(method, "getClassName");
        String name = call(method, "getMethodName");
        String runtimeName =
            container != null && className.equals(getClassName(container)) ? getRuntimeName(container) : className;
        return new TestCase(runtimeName + "#" + name, className, name, hasSiblings);
    }

    static List<TestCase> collectTests(Object node) {
        List<TestCase> tests = new ArrayList<>();
        Object testNode = findTestNode(node);
        if (testNode != null)
            tests.add(getTestCase(testNode));
        else
            for (Object child : getChildren(node))
                tests.addAll(collectTests(child));
        return tests;
    }

    /** Null unless the node stands for a class. */
    static String getClassName(Object node) {
        Object source = getSource(node, "ClassSource");
        return source == null ? null : call(source, "getClassName");
    }

    /** Whether the node is a class that fixes the order of its tests, which may then build on each other. */
    static boolean hasFixedOrder(Object node) {
        Object source = node == null ? null : getSource(node, "ClassSource");
        return source != null && HAS_FIXED_ORDER.get(call(source, "getJavaClass"));
    }

    static boolean ordersNestedClasses(Object node) {
        Object source = getSource(node, "ClassSource");
        return source != null &&
            Reflect.annotation(Reflect.<Class<?>>call(source, "getJavaClass"), "TestClassOrder") != null;
    }

    /** A nested class that is inherited runs once for each subclass, and takes its name from that. */
    static String getRuntimeName(Object classNode) {
        String name = getClassName(classNode);
        Object outer = findClassNode(getParent(classNode));
        boolean isNested = outer != null && name.contains("$") && classNode.getClass().getName().contains("Nested");
        return isNested ? getRuntimeName(outer) + name.substring(name.lastIndexOf('$')) : name;
    }

    private static Object findClassNode(Object node) {
        while (node != null && getClassName(node) == null)
            node = getParent(node);
        return node;
    }

    private static boolean isClassTemplate(Object node) {
        for (; node != null; node = getParent(node))
            if (node.getClass().getName().contains("ClassTemplate"))
                return true;
        return false;
    }

    private static Object getSource(Object node, String kind) {
        Object source = call(node, "getSource");
        return source != null && source.getClass().getName().endsWith(kind) ? source : null;
    }
}

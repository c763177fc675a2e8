package whichtests.agent.frameworks;

import whichtests.agent.record.JvmClass;
import whichtests.agent.record.Scope;

/** A test, or one case of a parameterised one. All cases have the same id. */
final class TestCase {
    final String id;
    /** The class that runs it, which may have inherited it. */
    final String className;
    final String method;
    /** Other cases of it may run later, with other tests in between. */
    final boolean hasSiblings;

    TestCase(String id, String className, String method, boolean hasSiblings) {
        this.id = id;
        this.className = className;
        this.method = method;
        this.hasSiblings = hasSiblings;
    }

    static TestCase of(String className, String method, boolean hasSiblings) {
        return new TestCase(className + "#" + method, className, method, hasSiblings);
    }

    /** Takes a test's id or a class's name. */
    static String getOutermostClass(String name) {
        int end = 0;
        while (end < name.length() && name.charAt(end) != '#' && name.charAt(end) != '$')
            end++;
        return name.substring(0, end);
    }

    /** What runs once for all tests of a class, and the construction of its instances. */
    static Scope getSetUpScope(String className) {
        Scope scope = Scope.named("the set-up of " + className);
        scope.add(JvmClass.named(className));
        return scope;
    }

    Scope scope() { return Scope.named("test:" + id); }

    /** The class through which a runner finds it. Null if that is not the project's. */
    JvmClass.Definition findDefinition() {
        JvmClass named = JvmClass.defined(id.substring(0, Math.max(0, id.indexOf('#'))));
        return (named != null ? named : JvmClass.named(getOutermostClass(id))).definition();
    }
}

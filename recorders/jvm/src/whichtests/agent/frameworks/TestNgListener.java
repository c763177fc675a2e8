package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import whichtests.agent.frameworks.TestLog.Outcome;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Follows one run of TestNG, as a listener of every kind that its version has. */
public final class TestNgListener implements InvocationHandler {
    private static final int STATUS_FAILURE = 2;
    /** Each thread does one piece of set-up at a time. */
    private static final Map<Thread, Scopes.Activation> SET_UP = Collections.synchronizedMap(new IdentityHashMap<>());

    private final Map<Object, TestLog.RunningTest> running = Collections.synchronizedMap(new IdentityHashMap<>());
    private final List<TestCase> planned = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean sawFailure;

    private TestNgListener() {}

    /** The JUnit Platform discovers TestNG's tests with a dry run, which reports every test as passed. */
    public static void join(Object testNg) {
        if (!Boolean.getBoolean("testng.mode.dryrun") && TestLog.accepts(testNg))
            call(testNg, "addListener",
                 Reflect.implement(testNg, new TestNgListener(), "org.testng.ITestListener",
                                   "org.testng.IMethodInterceptor", "org.testng.IInvokedMethodListener",
                                   "org.testng.IDataProviderListener"));
    }

    public static void instantiating(Object testClass) {
        if (!TestLog.isBusy())
            openSetUp(TestCase.getSetUpScope(Reflect.<Class<?>>call(testClass, "getRealClass").getName()));
    }

    public static void instantiated(Object testClass) {
        if (!TestLog.isBusy())
            closeSetUp();
    }

    @Override
    public Object invoke(Object proxy, Method event, Object[] arguments) throws Throwable {
        String name = event.getName();
        if (name.equals("intercept"))
            return intercept((List<?>)arguments[0]);
        if (name.startsWith("onTest") && !running.containsKey(arguments[0]) && Plan.hasStopped())
            return null;
        if (name.equals("onTestStart"))
            running.put(arguments[0], TestLog.start(getTestCase(arguments[0]), null));
        else if (name.startsWith("onTest"))
            endTest(arguments[0], getOutcome(name, arguments[0]));
        else if (name.equals("beforeInvocation") && arguments.length == 2)
            beforeInvocation(arguments[1]);
        else if (name.equals("afterInvocation") && arguments.length == 2)
            afterInvocation(arguments[1]);
        else if (name.equals("beforeDataProviderExecution"))
            openSetUp(TestCase.getSetUpScope(TestNgMethods.getTestClass(arguments[1]).getName()));
        else if (name.equals("afterDataProviderExecution") || name.equals("onDataProviderFailure"))
            closeSetUp();
        else if (name.equals("onStart"))
            TestLog.enter();
        else if (name.equals("onFinish"))
            TestLog.exit();
        return event.getReturnType() == boolean.class ? Boolean.TRUE : null;
    }

    private List<Object> intercept(List<?> instances) {
        List<Object> selected = new TestNgMethods(instances).planned();
        if (Plan.hasStopped())
            selected.clear();
        for (Object instance : selected)
            planned.add(TestNgMethods.getTestCase(call(instance, "getMethod")));
        return selected;
    }

    private void beforeInvocation(Object result) throws Throwable {
        Object method = call(result, "getMethod");
        if (!Reflect.<Boolean>call(method, "isTest")) {
            openSetUp(isClassLevel(method) ? TestCase.getSetUpScope(TestNgMethods.getTestClass(method).getName())
                                           : Scope.PROCESS);
        } else if (Plan.hasStopped() && !running.containsKey(result)) {
            Class<?> skip = Reflect.loadClass(result, "org.testng.SkipException");
            throw (Throwable)skip.getConstructor(String.class).newInstance("whichtests stops at the first failure");
        }
    }

    private void afterInvocation(Object result) {
        Object method = call(result, "getMethod");
        if (Reflect.<Boolean>call(method, "isTest"))
            return;
        closeSetUp();
        if (Reflect.<Integer>call(result, "getStatus") != STATUS_FAILURE)
            return;
        sawFailure = true;
        List<TestCase> affectedTests = new ArrayList<>(planned);
        if (isClassLevel(method))
            affectedTests.removeIf(test -> !test.className.equals(TestNgMethods.getTestClass(method).getName()));
        TestLog.reportOutcome(affectedTests, Outcome.FAILED, null);
    }

    private void endTest(Object result, Outcome outcome) {
        sawFailure |= outcome == Outcome.FAILED;
        TestLog.RunningTest test = running.remove(result);
        if (test == null)
            test = TestLog.start(getTestCase(result), null);
        test.recordOutcome(outcome);
        TestLog.end(test);
    }

    /** TestNG also calls a test skipped when something that it needs has failed, and then it must run again. */
    private Outcome getOutcome(String event, Object result) {
        if (!event.equals("onTestSkipped"))
            return event.equals("onTestFailure") || event.equals("onTestFailedWithTimeout") ? Outcome.FAILED
                                                                                            : Outcome.PASSED;
        Throwable cause = call(result, "getThrowable");
        boolean isIntentional =
            cause == null ? !sawFailure : Reflect.loadClass(result, "org.testng.SkipException").isInstance(cause);
        return isIntentional ? Outcome.SKIPPED : Outcome.FAILED;
    }

    private static boolean isClassLevel(Object method) {
        for (String kind : new String[] {"BeforeClass", "AfterClass", "BeforeMethod", "AfterMethod"})
            if (Reflect.<Boolean>call(method, "is" + kind + "Configuration"))
                return true;
        return false;
    }

    private static TestCase getTestCase(Object result) { return TestNgMethods.getTestCase(call(result, "getMethod")); }

    private static void openSetUp(Scope scope) {
        closeSetUp();
        SET_UP.put(Thread.currentThread(), Scopes.open(scope));
    }

    private static void closeSetUp() {
        Scopes.Activation activation = SET_UP.remove(Thread.currentThread());
        if (activation != null)
            activation.close();
    }
}

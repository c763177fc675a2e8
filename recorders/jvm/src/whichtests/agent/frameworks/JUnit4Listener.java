package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.Map;
import whichtests.agent.frameworks.TestLog.Outcome;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Scopes;

/** Follows what runners tell JUnit 4's RunNotifier. */
public final class JUnit4Listener {
    private static final Map<Object, TestLog.RunningTest> RUNNING = new AgentMap<>();

    private JUnit4Listener() {}

    public static void started(Object notifier, Object getDescription) {
        // Some runners also announce the containers of their tests.
        boolean isTest = call(getDescription, "isTest");
        if (TestLog.accepts(notifier) && isTest && !RUNNING.containsKey(getDescription))
            RUNNING.put(getDescription, TestLog.start(Descriptions.getTestCase(getDescription), Scopes.current()));
    }

    public static void failed(Object notifier, Object failure) {
        recordOutcome(notifier, call(failure, "getDescription"), Outcome.FAILED);
    }

    public static void aborted(Object notifier, Object failure) {
        recordOutcome(notifier, call(failure, "getDescription"), Outcome.SKIPPED);
    }

    public static void ignored(Object notifier, Object getDescription) {
        recordOutcome(notifier, getDescription, Outcome.SKIPPED);
    }

    public static void finished(Object notifier, Object getDescription) {
        TestLog.RunningTest running = TestLog.accepts(notifier) ? RUNNING.remove(getDescription) : null;
        if (running != null)
            TestLog.end(running);
    }

    private static void recordOutcome(Object notifier, Object getDescription, Outcome outcome) {
        if (!TestLog.accepts(notifier))
            return;
        TestLog.RunningTest running = RUNNING.get(getDescription);
        if (running != null)
            running.recordOutcome(outcome);
        else
            TestLog.reportOutcome(Descriptions.collectTests(getDescription), outcome, Scopes.current());
    }
}

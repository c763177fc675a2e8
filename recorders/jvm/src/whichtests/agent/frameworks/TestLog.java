package whichtests.agent.frameworks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import whichtests.agent.record.EventWriter;
import whichtests.agent.record.JvmClass;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;
import whichtests.agent.record.SharedState;

/** Opens the scopes of tests and reports their outcomes, for all frameworks alike. */
final class TestLog {
    enum Outcome { PASSED, SKIPPED, FAILED }

    private static final Set<String> FOUND = new HashSet<>();
    private static final List<RunningTest> DEFERRED = new ArrayList<>();
    /** The tests that were reported since `classStartTime`. */
    private static final List<RunningTest> FINISHED = new ArrayList<>();
    private static long classStartTime;
    private static Object reporter;
    private static int depth;

    /** A test between its start and its end. */
    static final class RunningTest {
        final TestCase test;
        volatile Outcome outcome = Outcome.PASSED;
        private final Scopes.Activation activation;
        private long nanoseconds = -System.nanoTime();

        private RunningTest(TestCase test) {
            this.test = test;
            activation = Scopes.open(test.scope());
        }

        void recordOutcome(Outcome update) {
            if (update.compareTo(outcome) > 0)
                outcome = update;
        }
    }

    private TestLog() {}

    /**
     * Whether the events of a launcher or notifier are the real tests. They are not if it came up while another was at
     * work: it then belongs to a test that runs tests, or to a framework inside another.
     */
    static synchronized boolean accepts(Object source) {
        if (depth == 0)
            reporter = source;
        return reporter == source;
    }

    static synchronized boolean isBusy() { return depth > 0; }

    /** The accepted source has begun something, which exit() ends. */
    static synchronized void enter() {
        if (depth++ == 0)
            classStartTime = System.nanoTime();
    }

    static synchronized void exit() {
        if (--depth == 0)
            finishClass();
    }

    static synchronized void found(TestCase test) {
        if (!FOUND.add(test.id))
            return;
        JvmClass.Definition definition = test.findDefinition();
        if (definition == null || definition.path == null)
            EventWriter.write("found", test.id, "", "0", test.method);
        else
            EventWriter.write("found", test.id, definition.path,
                              definition.lines.getOrDefault(test.method, 0).toString(), test.method, definition.origin);
    }

    /** Makes tests that may build on each other depend on each other. */
    static void linkTests(Collection<TestCase> tests) {
        for (TestCase test : tests)
            TestCase.getSetUpScope(test.className).add(test.scope().asDependency());
    }

    /** `setUp` is the innermost work around the test, or null. */
    static synchronized RunningTest start(TestCase test, Scope setUp) {
        addSetUpDependencies(test, setUp);
        commitState();
        if (!test.hasSiblings)
            EventWriter.write("start", test.id);
        EventWriter.flush();
        enter();
        return new RunningTest(test);
    }

    /** A passing case is deferred until all its siblings have run, so that a crash cannot leave a partial pass. */
    static synchronized void end(RunningTest running) {
        running.nanoseconds += System.nanoTime();
        running.activation.close();
        commitState();
        FINISHED.add(running);
        if (!running.test.hasSiblings)
            writeEnd(running.test, running.outcome, running.nanoseconds);
        else if (running.outcome == Outcome.FAILED)
            writeResult(running.test, running.outcome, running.nanoseconds);
        else
            DEFERRED.add(running);
        EventWriter.flush();
        exit();
    }

    /**
     * For tests whose outcome is determined outside them: disabled ones, and those whose set-up or tear-down failed.
     */
    static synchronized void reportOutcome(Collection<TestCase> tests, Outcome outcome, Scope setUp) {
        for (TestCase test : tests)
            addSetUpDependencies(test, setUp);
        EventWriter.flush();
        for (TestCase test : tests)
            writeResult(test, outcome, 0);
        EventWriter.flush();
    }

    /** A class has ended. Parallel ones may still be running. */
    static synchronized void finishClass() {
        commitState();
        EventWriter.flush();
        if (!Scopes.isIdle())
            return;
        if (!Plan.hasStopped()) {
            for (RunningTest deferred : DEFERRED)
                writeResult(deferred.test, deferred.outcome, deferred.nanoseconds);
            writeSetUpTime();
        }
        DEFERRED.clear();
        FINISHED.clear();
        classStartTime = System.nanoTime();
        EventWriter.flush();
    }

    /** Divides the time that the class spent outside its tests equally among them. */
    private static void writeSetUpTime() {
        long nanoseconds = System.nanoTime() - classStartTime;
        for (RunningTest finished : FINISHED)
            nanoseconds -= finished.nanoseconds;
        if (nanoseconds > 0)
            for (RunningTest finished : FINISHED)
                writeResult(finished.test, finished.outcome, nanoseconds / FINISHED.size());
    }

    private static void commitState() {
        EventWriter.flush();
        SharedState.commitAll();
    }

    private static void addSetUpDependencies(TestCase test, Scope setUp) {
        found(test);
        Scope scope = test.scope().publish();
        scope.add(TestCase.getSetUpScope(test.className).asDependency());
        if (setUp != null)
            scope.add(setUp.asDependency());
    }

    private static void writeResult(TestCase test, Outcome outcome, long nanoseconds) {
        EventWriter.write("start", test.id);
        writeEnd(test, outcome, nanoseconds);
    }

    private static void writeEnd(TestCase test, Outcome outcome, long nanoseconds) {
        EventWriter.write("end", test.id, outcome.name().toLowerCase(Locale.ROOT), nanoseconds / 1000 + "e-6");
        if (outcome == Outcome.FAILED)
            Plan.recordFailure();
    }
}

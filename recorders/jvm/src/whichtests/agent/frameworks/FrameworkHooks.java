package whichtests.agent.frameworks;

import static whichtests.agent.instrument.Hook.Kind.AFTER;
import static whichtests.agent.instrument.Hook.Kind.ARGUMENT;
import static whichtests.agent.instrument.Hook.Kind.BEFORE;
import static whichtests.agent.instrument.Hook.Kind.GUARD;
import static whichtests.agent.instrument.Hook.Kind.RESULT;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import whichtests.agent.instrument.Hook;

/** The hooks in the test frameworks. Nothing is added to the class path, so it works for modules too. */
public final class FrameworkHooks {
    private final List<Hook> hooks = new ArrayList<>();
    private Class<?> target;

    private FrameworkHooks() {}

    public static List<Hook> hooks() throws IOException {
        Plan.load();
        FrameworkHooks frameworks = new FrameworkHooks();
        frameworks.hookPlatform();
        frameworks.hookJUnit4();
        frameworks.hookTestNg();
        frameworks.target = Plan.class;
        frameworks.add(ARGUMENT, "org/apache/maven/surefire/api/util/TestsToRun", "<init>(Ljava/util/Set;", "order", 1);
        frameworks.add(ARGUMENT, "org/apache/maven/surefire/util/TestsToRun", "<init>(Ljava/util/Set;", "order", 1);
        return frameworks.hooks;
    }

    private void hookPlatform() {
        target = PlatformFilter.class;
        String launcher = "org/junit/platform/launcher/core/";
        add(RESULT, launcher + "DefaultDiscoveryRequest", "getPostDiscoveryFilters(", "addTo", 0);
        target = PlatformListener.class;
        add(BEFORE, launcher + "ExecutionListenerAdapter", "executionStarted(", "started", 0, 1);
        add(BEFORE, launcher + "ExecutionListenerAdapter", "executionSkipped(", "skipped", 0, 1);
        add(BEFORE, launcher + "ExecutionListenerAdapter", "executionFinished(", "finished", 0, 1, 2);
        add(RESULT, "org/junit/jupiter/engine/descriptor/JupiterTestDescriptor", "shouldBeSkipped(", "skipIfStopped",
            0);
    }

    private void hookJUnit4() {
        target = JUnit4Runners.class;
        add(BEFORE, "org/junit/runners/model/RunnerBuilder", "safeRunnerForClass(", "building", 1);
        add(RESULT, "org/junit/runners/model/RunnerBuilder", "safeRunnerForClass(", "built", 1);
        for (String runner : new String[] {"runners/ParentRunner", "internal/runners/JUnit38ClassRunner"}) {
            add(AFTER, "org/junit/" + runner, "run(", "finished", 0);
            add(GUARD, "org/junit/" + runner, "run(", "skipsRun", 0, 1);
        }
        add(GUARD, "junit/framework/TestCase", "run(Ljunit/framework/TestResult;", "skipsCase", 0);
        target = JUnit4Listener.class;
        String notifier = "org/junit/runner/notification/RunNotifier";
        add(BEFORE, notifier, "fireTestStarted(", "started", 0, 1);
        add(BEFORE, notifier, "fireTestFailure(", "failed", 0, 1);
        add(BEFORE, notifier, "fireTestAssumptionFailed(", "aborted", 0, 1);
        add(BEFORE, notifier, "fireTestIgnored(", "ignored", 0, 1);
        add(BEFORE, notifier, "fireTestFinished(", "finished", 0, 1);
    }

    private void hookTestNg() {
        target = TestNgListener.class;
        add(BEFORE, "org/testng/TestNG", "run()", "join", 0);
        add(BEFORE, "org/testng/internal/ClassImpl", "getDefaultInstance(", "instantiating", 0);
        add(AFTER, "org/testng/internal/ClassImpl", "getDefaultInstance(", "instantiated", 0);
    }

    private void add(Hook.Kind kind, String owner, String signature, String name, int... locals) {
        hooks.add(new Hook(kind, owner, signature).setTarget(target, name, locals));
    }
}

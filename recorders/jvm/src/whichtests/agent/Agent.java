package whichtests.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import whichtests.agent.frameworks.FrameworkHooks;
import whichtests.agent.instrument.Hook;
import whichtests.agent.instrument.Transformer;
import whichtests.agent.record.EventWriter;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;
import whichtests.agent.watch.Watchers;

/**
 * Reports what each test touches, as src/recording/events.h defines. With the option "tests" it follows the test
 * framework; without, the whole JVM works for one scope.
 */
public final class Agent {
    private static boolean started;

    private Agent() {}

    public static void premain(String option, Instrumentation instrumentation)
        throws IOException, UnmodifiableClassException, ClassNotFoundException {
        if (started || !Project.isRecording())
            return;
        started = true;
        Project.load();
        EventWriter.open();

        boolean runsTests = "tests".equals(option);
        List<Hook> hooks = new ArrayList<>(Watchers.createHooks(runsTests));
        if (runsTests) {
            hooks.addAll(FrameworkHooks.hooks());
        } else {
            String label = System.getenv("WHICHTESTS_SCOPE");
            Scope scope = label == null || label.isEmpty() ? Scope.PROCESS : Scope.named(label);
            EventWriter.disableBuffering();
            EventWriter.write("watched", scope.label);
            Scopes.openPermanently(scope);
            EventWriter.flush();
        }
        new Transformer(hooks).install(instrumentation);
    }
}

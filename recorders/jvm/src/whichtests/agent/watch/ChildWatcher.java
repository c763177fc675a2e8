package whichtests.agent.watch;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import whichtests.agent.record.Event;
import whichtests.agent.record.Probes;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Follows work into child processes and fork-join pools. */
public final class ChildWatcher {
    private static final AtomicInteger STARTED = new AtomicInteger();

    private ChildWatcher() {}

    /** Gives a JVM the agent as an argument, since JAVA_TOOL_OPTIONS would make it print a line. */
    public static Object command(Object arguments) {
        if (!isJava(arguments) || new Callers().isTool())
            return arguments;
        List<String> extendedArguments = new ArrayList<>(Arrays.asList((String[])arguments));
        extendedArguments.add(1, "-javaagent:" + Project.DIRECTORY + "/agent.jar");
        return extendedArguments.toArray(new String[0]);
    }

    /** `explicitVariables` is null if the child inherits this JVM's environment. */
    public static Object environment(Object explicitVariables, Object arguments, Object directory) {
        if (new Callers().isTool())
            return explicitVariables;
        Scope parent = Scopes.current();
        String child =
            "process " + STARTED.incrementAndGet() + " of " + (parent == null ? "a thread" : parent.getDescription());
        List<String> event = new ArrayList<>(
            Arrays.asList("spawn", child, new File(directory == null ? "" : (String)directory).getAbsolutePath()));
        event.addAll(Arrays.asList((String[])arguments));
        Probes.hit(Event.of(event.toArray(new String[0])).id);
        if (explicitVariables != null && !isJava(arguments))
            return explicitVariables;

        // ProcessImpl accepts only the kind of map that a ProcessBuilder makes.
        Map<String, String> variables = new ProcessBuilder().environment();
        if (explicitVariables != null) {
            variables.keySet().retainAll(Arrays.asList("WHICHTESTS_ROOT", "WHICHTESTS_EVENTS", "WHICHTESTS_JVM"));
            VariableWatcher.copyVariables((Map<?, ?>)explicitVariables, variables);
        }
        variables.put("WHICHTESTS_SCOPE", child);
        return variables;
    }

    /** JUnit runs parallel tests in such a pool, where a thread that waits may take over another test's task. */
    public static void onFork(Object task) {
        if (!task.getClass().getName().startsWith("org.junit."))
            Scopes.markForked();
    }

    /** A runtime that jlink has cut down may be unable to load agents. */
    private static boolean isJava(Object arguments) {
        File program = new File(((String[])arguments)[0]);
        if (!program.getName().equals("java") || program.getParent() == null)
            return program.getName().equals("java");
        File libraries = new File(program.getParent(), "../lib");
        return !new File(libraries, "modules").isFile() ||
            new File(libraries, System.mapLibraryName("instrument")).isFile();
    }
}

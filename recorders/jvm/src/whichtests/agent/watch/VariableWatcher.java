package whichtests.agent.watch;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Event;
import whichtests.agent.record.Probes;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;

/** Records the environment variables that are read, through System.getenv() or a ProcessBuilder. */
public final class VariableWatcher {
    private static final Set<String> DEFINED_NAMES = new HashSet<>(System.getenv().keySet());
    private static final Set<String> READ_NAMES = Collections.newSetFromMap(new AgentMap<>());
    /** A shell sets these anew for each command. */
    private static final List<String> SHELL_NAMES = Arrays.asList("_", "OLDPWD", "SHLVL");
    private static final ThreadLocal<Boolean> IS_COPYING = new ThreadLocal<>();

    private VariableWatcher() {}

    public static void onGet(Object name) {
        if (!(name instanceof String) || ((String)name).startsWith("WHICHTESTS_") || IS_COPYING.get() != null)
            return;
        Event event = Event.of("variable", (String)name);
        // Configuration libraries try thousands of undefined names, too many to inspect the stack each time.
        if (Scopes.isNew(event) && (READ_NAMES.add((String)name) || DEFINED_NAMES.contains(name))) {
            Callers callers = new Callers();
            if (Scopes.isIdle() && callers.isTool())
                return;
            if (callers.includeLibraryInitialization())
                Scope.PROCESS.add(event);
        }
        Probes.hit(event.id);
    }

    /** Code that iterates over the values may copy them, and would also see a new variable. */
    public static void onGetValue(Object entry) {
        Map.Entry<?, ?> variable = (Map.Entry<?, ?>)entry;
        // Log4j iterates to find its own variables, which it also requests by name.
        if (IS_COPYING.get() != null || new Callers().isLogger())
            return;
        onGet("*");
        if (!SHELL_NAMES.contains(variable.getKey()))
            onGet(variable.getKey());
    }

    /** Copies variables without recording them as read. */
    static void copyVariables(Map<?, ?> source, Map<String, String> target) {
        IS_COPYING.set(true);
        try {
            for (Map.Entry<?, ?> variable : source.entrySet())
                target.put((String)variable.getKey(), (String)variable.getValue());
        } finally {
            IS_COPYING.remove();
        }
    }
}

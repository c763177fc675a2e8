package whichtests.maven;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;

/** Adds the agent to Surefire's and Failsafe's forks after Maven has configured them, so any argLine is kept. */
public final class SurefireExtension implements MojoExecutionListener {
    private static final String DEFAULT_EXCLUDE = "**/*$*";

    private final File directory = new File(System.getenv("WHICHTESTS_JVM"));
    private final ModuleLayouts layouts = new ModuleLayouts(directory);

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        MojoExecution execution = event.getExecution();
        String goal = execution.getArtifactId() + ":" + execution.getGoal();
        Object mojo = event.getMojo();
        try {
            if (goal.equals("maven-surefire-plugin:test") || goal.equals("maven-failsafe-plugin:integration-test")) {
                layouts.write(event.getProject());
                addAgent(mojo);
                excludeSkippedClasses(mojo);
                allowEmptyRun(mojo);
            } else if (goal.equals("maven-failsafe-plugin:verify")) {
                allowEmptyRun(mojo);
            }
        } catch (IllegalAccessException | IOException failure) {
            throw new MojoExecutionException("whichtests could not configure " + execution.getArtifactId(), failure);
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
        layouts.write(event.getProject());
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}

    /** Tests that would run in Maven's own JVM get a fork with that JVM's options, as only a new one takes agents. */
    private void addAgent(Object mojo) throws IllegalAccessException {
        Object options = get(mojo, "argLine");
        if ("0".equals(get(mojo, "forkCount")) || "never".equals(get(mojo, "forkMode")) ||
            "none".equals(get(mojo, "forkMode"))) {
            set(mojo, "forkCount", "1");
            set(mojo, "forkMode", "once");
            options = ManagementFactory.getRuntimeMXBean()
                          .getInputArguments()
                          .stream()
                          .filter(option -> !option.startsWith("-agentlib:jdwp") && !option.startsWith("-Xrunjdwp"))
                          .map(SurefireExtension::quote)
                          .collect(Collectors.joining(" "));
        }
        String agent = quote("-javaagent:" + new File(directory, "agent.jar") + "=tests");
        set(mojo, "argLine", options == null ? agent : options + " " + agent);
    }

    /** Avoids loading them, and forking for a module that has no other test classes. */
    private void excludeSkippedClasses(Object mojo) throws IllegalAccessException, IOException {
        File classes = (File)get(mojo, "testClassesDirectory");
        String names = Files.readAllLines(directory.toPath().resolve("skipped-classes"))
                           .stream()
                           .map(name -> name.replace('.', '/'))
                           .filter(name -> name.matches("[\\w/]+") && new File(classes, name + ".class").isFile())
                           .collect(Collectors.joining("|"));
        if (names.isEmpty())
            return;
        List<Object> excludes = new ArrayList<>();
        if (get(mojo, "excludes") != null)
            excludes.addAll((List<?>)get(mojo, "excludes"));
        if (excludes.isEmpty() && get(mojo, "excludesFile") == null)
            excludes.add(DEFAULT_EXCLUDE);
        excludes.add("%regex[(?:" + names + ")(?:\\$.*)?\\.class]");
        set(mojo, "excludes", excludes);
    }

    /** A module may have no impacted test. */
    private static void allowEmptyRun(Object mojo) throws IllegalAccessException {
        if (System.getenv("WHICHTESTS_SELECTIVE").isEmpty())
            return;
        set(mojo, "failIfNoTests", false);
        set(mojo, "failIfNoSpecifiedTests", false);
    }

    private static Object get(Object mojo, String parameter) throws IllegalAccessException {
        Field field = getField(mojo, parameter);
        return field == null ? null : field.get(mojo);
    }

    private static void set(Object mojo, String parameter, Object value) throws IllegalAccessException {
        Field field = getField(mojo, parameter);
        if (field != null)
            field.set(mojo, value);
    }

    /** Null if this version of the plugin has no such parameter. */
    private static Field getField(Object mojo, String parameter) {
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass())
            for (Field field : type.getDeclaredFields())
                if (field.getName().equals(parameter)) {
                    field.setAccessible(true);
                    return field;
                }
        return null;
    }

    private static String quote(String argument) {
        return argument.contains("\"") ? "'" + argument + "'" : '"' + argument + '"';
    }
}

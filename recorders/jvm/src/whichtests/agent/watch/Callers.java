package whichtests.agent.watch;

import java.util.Collections;
import java.util.List;
import whichtests.agent.record.Code;
import whichtests.agent.record.JvmClass;

/** Classifies the call stack of a file access or a child process. */
final class Callers {
    private static final String[] JDK = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    private static final String[] TOOLS = {"org.apache.maven.surefire.", "org.gradle.", "worker.org.gradle.",
                                           "net.bytebuddy.agent.", "org.jacoco.agent."};
    /** They read class files for annotations, supertypes and signatures, but not for the code. */
    private static final String[] SCANNERS = {"org.springframework.",  "org.hibernate.",    "org.jboss.",
                                              "io.github.classgraph.", "nonapi.io.github.", "org.reflections.",
                                              "net.bytebuddy.",        "org.glassfish.",    "org.eclipse.sisu."};
    /** Logging libraries read their configuration once, into objects that later tests reach without a map lookup. */
    private static final String[] LOGGERS = {"org.slf4j.", "ch.qos.logback.", "org.apache.log4j.",
                                             "org.apache.logging.", "java.util.logging."};
    private static final String[] PROPERTY_SETTERS = {"java.whichtests.", "java.lang.System", "java.util.Properties",
                                                      "java.util.Hashtable"};

    private final StackTraceElement[] frames = new Throwable().getStackTrace();

    boolean includeClassLoader() {
        for (StackTraceElement frame : frames)
            if (frame.getMethodName().equals("loadClass") || frame.getMethodName().equals("findClass"))
                return true;
        return false;
    }

    boolean isTool() { return startsWithAny(findNearestClassName(JDK), TOOLS); }

    boolean isProjectSettingProperty() { return JvmClass.defined(findNearestClassName(PROPERTY_SETTERS)) != null; }

    boolean isLogger() { return startsWithAny(findNearestClassName(JDK), LOGGERS); }

    boolean isScanner() { return startsWithAny(findNearestClassName(JDK), SCANNERS); }

    /** Whether a library is setting itself up, below the project's nearest method, for the rest of the process. */
    boolean includeLibraryInitialization() {
        for (StackTraceElement frame : frames) {
            if (JvmClass.defined(frame.getClassName()) != null)
                return false;
            if (frame.getMethodName().equals("<clinit>") || startsWithAny(frame.getClassName(), LOGGERS))
                return true;
        }
        return false;
    }

    /** Returns the overloads of the project's nearest method if it has called a library, and otherwise nothing. */
    List<Code> findLibraryCaller() {
        boolean hasLibraryFrame = false;
        for (StackTraceElement frame : frames) {
            JvmClass type = JvmClass.defined(frame.getClassName());
            if (type != null)
                return hasLibraryFrame
                    ? type.definition().methodsByName.getOrDefault(frame.getMethodName(), Collections.emptyList())
                    : Collections.emptyList();
            hasLibraryFrame |= !startsWithAny(frame.getClassName(), JDK);
        }
        return Collections.emptyList();
    }

    private String findNearestClassName(String[] ignoredPrefixes) {
        for (StackTraceElement frame : frames)
            if (!startsWithAny(frame.getClassName(), ignoredPrefixes))
                return frame.getClassName();
        return "";
    }

    private static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes)
            if (name.startsWith(prefix))
                return true;
        return false;
    }
}

package whichtests.agent.watch;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentMap;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Scope;
import whichtests.agent.record.Scopes;
import whichtests.agent.record.SharedState;

/** Records the reads and writes of system properties, and of the default time zone and locale. */
public final class JdkStateWatcher {
    private static final SharedState TIME_ZONE = new SharedState("time zone", true);
    private static final SharedState LOCALE = new SharedState("locale", true);
    private static final ConcurrentMap<String, Property> PROPERTIES = new AgentMap<>();
    private static volatile Properties systemProperties = System.getProperties();

    private static final class Property {
        final SharedState state;
        volatile Scope lastReader;

        Property(String name) { state = new SharedState("property " + name, true); }
    }

    private JdkStateWatcher() {}

    public static void onGetTimeZone() { TIME_ZONE.recordRead(); }

    public static void onSetTimeZone() { TIME_ZONE.recordWrite(() -> TimeZone.getDefault().getID().hashCode(), true); }

    public static void onGetLocale() { LOCALE.recordRead(); }

    public static void onSetLocale() { LOCALE.recordWrite(JdkStateWatcher::digestLocales, true); }

    /** Takes any Hashtable. */
    public static void onGetProperty(Object table, Object name) {
        if (table != systemProperties || !(name instanceof String) || Scopes.isIdle())
            return;
        Property property = getProperty((String)name);
        property.lastReader = Scopes.current();
        property.state.recordRead();
    }

    /** A library that sets a property during set-up, or after reading it, is initialising itself as in any test. */
    public static void onSetProperty(Object table, Object name) {
        if (table != systemProperties || !(name instanceof String) || Scopes.isIdle())
            return;
        Property property = getProperty((String)name);
        Scope scope = Scopes.current();
        if (scope == null || property.state.ignoresWrite())
            return;
        if ((property.lastReader == scope || !scope.isTest()) && !new Callers().isProjectSettingProperty())
            return;
        property.state.recordWrite(() -> Objects.hashCode(systemProperties.get(name)), true);
    }

    public static void onSetProperties(Object table, Object values) {
        if (table == systemProperties && values != null)
            for (Object name : ((Map<?, ?>)values).keySet())
                onSetProperty(table, name);
    }

    /** Called after System.setProperties(). */
    public static void onReplaceProperties() { systemProperties = System.getProperties(); }

    private static Property getProperty(String name) {
        Property property = PROPERTIES.get(name);
        if (property == null)
            PROPERTIES.putIfAbsent(name, new Property(name));
        return property != null ? property : PROPERTIES.get(name);
    }

    private static long digestLocales() {
        return Objects.hash(Locale.getDefault(), Locale.getDefault(Locale.Category.DISPLAY),
                            Locale.getDefault(Locale.Category.FORMAT));
    }
}

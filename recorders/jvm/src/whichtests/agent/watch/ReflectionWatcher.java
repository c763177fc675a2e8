package whichtests.agent.watch;

import whichtests.agent.record.JvmClass;
import whichtests.agent.record.Probes;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scopes;

/** Records the classes that are used by reflection. Outside any test that is discovery, which looks at all of them. */
public final class ReflectionWatcher {
    private ReflectionWatcher() {}

    public static void onInspect(Object type) {
        JvmClass existing = type == null || Scopes.isIdle() ? null : JvmClass.defined(((Class<?>)type).getName());
        if (existing == null)
            return;
        existing.markInspected();
        Probes.hit(existing.id);
    }

    public static void onForName(Object name) {
        if (name != null && !Scopes.isIdle() && Project.mayContainClass(((String)name).replace('.', '/')))
            Probes.hit(JvmClass.named((String)name).markRequestedByName().id);
    }
}

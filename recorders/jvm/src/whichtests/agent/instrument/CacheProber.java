package whichtests.agent.instrument;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Code;
import whichtests.agent.record.JvmClass;
import whichtests.agent.record.ObjectCache;
import whichtests.agent.record.SharedWork;

/**
 * Finds where a class does work that later tests may rely on without repeating it: in its initialiser, in methods that
 * write static state, and in methods that test a field of `this` and then fill it.
 */
final class CacheProber {
    private static final ConcurrentMap<String, ObjectCache> OBJECT_CACHES = new AgentMap<>();

    private final String owner;
    private final Map<String, FieldUses> uses = new HashMap<>();
    private final Map<String, Set<FieldAccess>> writtenFields = new HashMap<>();
    private final Set<FieldAccess> allWrittenFields = new HashSet<>();
    private final StaticWriteProber staticWrites;

    CacheProber(String owner, List<MethodNode> methods) {
        this.owner = owner;
        for (MethodNode method : methods)
            uses.put(getKey(method), new FieldUses(owner, method));
        for (MethodNode method : methods) {
            Set<FieldAccess> written = isTest(method) ? new HashSet<>() : findWrittenFields(uses.get(getKey(method)));
            writtenFields.put(getKey(method), written);
            allWrittenFields.addAll(written);
        }
        staticWrites = new StaticWriteProber(uses);
    }

    /** Adds the method's own probe too, since it must lie inside the regions that fill static fields. */
    void probe(MethodNode method, Code code) {
        FieldUses own = uses.get(getKey(method));
        MethodEditor editor = new MethodEditor(method);
        staticWrites.probe(method, own);
        for (Map.Entry<AbstractInsnNode, FieldAccess> store : own.stores.entrySet())
            if (allWrittenFields.contains(store.getValue()))
                editor.markWrite(store.getKey(), getSharedWork(store.getValue()));
        for (Map.Entry<AbstractInsnNode, FieldAccess> call : own.computations.entrySet())
            editor.surroundCall(call.getKey(), getSharedWork(call.getValue()));

        List<SharedWork> works = new ArrayList<>();
        boolean writesStaticField = false;
        for (FieldAccess field : writtenFields.get(getKey(method))) {
            works.add(getSharedWork(field));
            writesStaticField |= field.isStatic;
        }
        if (method.name.equals("<clinit>")) {
            works.add(JvmClass.named(owner));
            editor.markWrite(method.instructions.getFirst(), JvmClass.named(owner));
            writesStaticField = true;
        }
        if (writesStaticField)
            editor.probeEntry(code);
        if (!works.isEmpty())
            editor.surroundBody(works);
        if (!writesStaticField)
            editor.probeEntry(code);
    }

    private Set<FieldAccess> findWrittenFields(FieldUses method) {
        Set<FieldAccess> stored = new LinkedHashSet<>(method.stores.values());
        for (String callee : method.callees)
            if (uses.containsKey(callee))
                stored.addAll(uses.get(callee).stores.values());
        method.findConditionalReads(stored);

        Set<FieldAccess> written = new LinkedHashSet<>();
        for (FieldAccess field : stored)
            if (method.readFields.contains(field) || (field.isStatic && method.stores.containsValue(field)))
                written.add(field);
        return written;
    }

    /** The writes of a test are reported by StaticWrites, which ignores a value that the test restores. */
    private static boolean isTest(MethodNode method) {
        if (method.visibleAnnotations != null)
            for (AnnotationNode annotation : method.visibleAnnotations)
                if (annotation.desc.endsWith("/Test;") || annotation.desc.endsWith("/ParameterizedTest;"))
                    return true;
        return false;
    }

    private static SharedWork getSharedWork(FieldAccess field) {
        if (field.isStatic)
            return field.getStaticField();
        String label = "the field " + field.owner.replace('/', '.') + "." + field.name;
        if (!OBJECT_CACHES.containsKey(label))
            OBJECT_CACHES.putIfAbsent(label, new ObjectCache(label));
        return OBJECT_CACHES.get(label);
    }

    private static String getKey(MethodNode method) { return method.name + method.desc; }
}

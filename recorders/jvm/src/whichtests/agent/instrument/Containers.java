package whichtests.agent.instrument;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The types that caches are made of, and the calls that fill them. */
final class Containers {
    private static final Set<String> STORING = setOf("put", "putIfAbsent", "putAll", "add", "addAll", "set", "lazySet",
                                                     "compareAndSet", "getAndSet", "setProperty", "load", "complete");
    private static final Set<String> COMPUTING = setOf("computeIfAbsent", "compute", "updateAndGet", "orElseSet");
    private static final Set<String> READING = setOf("get", "getValue", "getUnchecked", "getAll");
    private static final String[] MEMOIZER_SUFFIXES = {"Supplier", "Lazy",        "ThreadLocal", "ClassValue",
                                                       "Cache",    "Initializer", "Memoizer",    "Provider"};

    private Containers() {}

    static boolean isContainer(String internalName) {
        return internalName.startsWith("java/util/") || internalName.endsWith("Map") || internalName.endsWith("map") ||
            isMemoizer(internalName);
    }

    /** It stores a value that the caller computed. */
    static boolean stores(AbstractInsnNode instruction) {
        if (instruction.getOpcode() >= Opcodes.IASTORE && instruction.getOpcode() <= Opcodes.SASTORE)
            return true;
        MethodInsnNode call = asContainerCall(instruction);
        return call != null && (STORING.contains(call.name) || call.owner.equals("java/util/ServiceLoader"));
    }

    /** It may compute a value through a callback and cache it. */
    static boolean computes(AbstractInsnNode instruction) {
        MethodInsnNode call = asContainerCall(instruction);
        return call != null &&
            (COMPUTING.contains(call.name) || (READING.contains(call.name) && isMemoizer(call.owner)));
    }

    /** The instruction, if it calls a method of a container; else null. */
    static MethodInsnNode asContainerCall(AbstractInsnNode instruction) {
        boolean hasReceiver =
            instruction.getOpcode() == Opcodes.INVOKEVIRTUAL || instruction.getOpcode() == Opcodes.INVOKEINTERFACE;
        return hasReceiver && isContainer(((MethodInsnNode)instruction).owner) ? (MethodInsnNode)instruction : null;
    }

    private static boolean isMemoizer(String internalName) {
        for (String suffix : MEMOIZER_SUFFIXES)
            if (internalName.endsWith(suffix))
                return true;
        return false;
    }

    private static Set<String> setOf(String... names) { return new HashSet<>(Arrays.asList(names)); }
}

package whichtests.agent.instrument;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import whichtests.agent.record.StaticWrites;

/**
 * Instruments the writes of static fields that a reader would not repeat by itself. A write is lazy initialisation
 * instead if its method, or a caller in the same class, branches on a static field that it also writes.
 */
final class StaticWriteProber {
    private static final String TARGET = Type.getInternalName(StaticWrites.class);

    private final Set<FieldUses> lazyMethods = new HashSet<>();

    /** `uses` has the methods of one class, by name and descriptor. */
    StaticWriteProber(Map<String, FieldUses> uses) {
        for (FieldUses method : uses.values()) {
            Set<FieldUses> group = new HashSet<>();
            group.add(method);
            for (String callee : method.callees)
                if (uses.containsKey(callee))
                    group.add(uses.get(callee));
            Set<FieldAccess> stored = new HashSet<>();
            for (FieldUses member : group)
                stored.addAll(member.stores.values());
            if (method.branchesOnStaticField(stored))
                lazyMethods.addAll(group);
        }
    }

    /** Returns whether `instruction` loads a static field only to call clear() on it. */
    static boolean isClear(AbstractInsnNode instruction) {
        MethodInsnNode call =
            instruction.getOpcode() == Opcodes.GETSTATIC ? Containers.asContainerCall(instruction.getNext()) : null;
        return call != null && call.name.equals("clear") && call.desc.equals("()V");
    }

    void probe(MethodNode method, FieldUses uses) {
        if (lazyMethods.contains(uses) || method.name.equals("<clinit>") || method.name.startsWith("access$"))
            return;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            boolean isClear = isClear(instruction);
            FieldAccess field = isClear ? FieldAccess.of(instruction) : uses.stores.get(instruction);
            if (field == null || !field.isStatic || field.isThroughAccessor)
                continue;
            if (instruction.getOpcode() == Opcodes.PUTSTATIC)
                method.instructions.insertBefore(instruction, callOnAssign(field));
            else if (field.descriptor.startsWith("L"))
                method.instructions.insertBefore(instruction, callOnMutation(field, isClear ? "onClear" : "onStore"));
        }
    }

    private static InsnList callOnAssign(FieldAccess field) {
        Type type = Type.getType(field.descriptor);
        InsnList instructions = new InsnList();
        instructions.add(new InsnNode(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP));
        addConversionToLong(instructions, type);
        instructions.add(loadField(field));
        addConversionToLong(instructions, type);
        boolean isPrimitive = type.getSort() < Type.ARRAY;
        addCall(instructions, field, "onAssign", isPrimitive ? "(JJI)V" : "(Ljava/lang/Object;Ljava/lang/Object;I)V");
        return instructions;
    }

    private static InsnList callOnMutation(FieldAccess field, String name) {
        InsnList instructions = new InsnList();
        instructions.add(loadField(field));
        addCall(instructions, field, name, "(Ljava/lang/Object;I)V");
        return instructions;
    }

    private static void addConversionToLong(InsnList instructions, Type type) {
        if (type.getSort() <= Type.INT)
            instructions.add(new InsnNode(Opcodes.I2L));
        if (type.getSort() == Type.FLOAT)
            instructions.add(new InsnNode(Opcodes.F2D));
        if (type.getSort() == Type.FLOAT || type.getSort() == Type.DOUBLE)
            instructions.add(
                new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J"));
    }

    private static AbstractInsnNode loadField(FieldAccess field) {
        return new FieldInsnNode(Opcodes.GETSTATIC, field.owner, field.name, field.descriptor);
    }

    private static void addCall(InsnList instructions, FieldAccess field, String name, String descriptor) {
        instructions.add(new LdcInsnNode(field.getStaticField().id));
        instructions.add(new MethodInsnNode(Opcodes.INVOKESTATIC, TARGET, name, descriptor));
    }
}

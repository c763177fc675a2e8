package whichtests.agent.instrument;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What one method does with fields that may be caches. */
final class FieldUses {
    /** Static fields that it reads, and fields of `this` that it tests. */
    final Set<FieldAccess> readFields = new HashSet<>();
    /** The instructions that assign a field or store into the container in it. */
    final Map<AbstractInsnNode, FieldAccess> stores = new LinkedHashMap<>();
    /** The calls that have the container in a field compute a value. */
    final Map<AbstractInsnNode, FieldAccess> computations = new LinkedHashMap<>();
    /** The names and descriptors of the methods of its own class that it calls. */
    final Set<String> callees = new HashSet<>();

    private final String owner;
    private final MethodNode method;
    private final Set<FieldAccess> readable = new HashSet<>();
    private FieldFlow flow;

    /** Finds the stores. Following operands is costly, so that waits until an instruction needs it. */
    FieldUses(String owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        boolean readsContainer = false;
        for (AbstractInsnNode instruction : method.instructions) {
            FieldAccess access = FieldAccess.of(instruction);
            if (access != null && access.isWrite) {
                put(stores, instruction, access);
            } else if (access != null) {
                (access.isStatic ? readFields : readable).add(access);
                readsContainer |= mayHoldContainer(access);
            } else if (readsContainer && Containers.computes(instruction)) {
                put(computations, instruction, getTargetField(instruction));
            } else if (readsContainer && Containers.stores(instruction)) {
                put(stores, instruction, getTargetField(instruction));
            } else if (instruction instanceof MethodInsnNode && ((MethodInsnNode)instruction).owner.equals(owner)) {
                callees.add(((MethodInsnNode)instruction).name + ((MethodInsnNode)instruction).desc);
            }
        }
    }

    /** Adds those of these fields of `this` that it tests for null, or for being set, to `readFields`. */
    void findConditionalReads(Set<FieldAccess> fields) {
        readable.retainAll(fields);
        if (readable.isEmpty() || isConstructor())
            return;
        for (FieldAccess field : findBranchConditions())
            if (readable.contains(field))
                readFields.add(field);
    }

    /** Returns whether it tests one of the static `fields`, or a lookup in one, for null or for being set. */
    boolean branchesOnStaticField(Set<FieldAccess> fields) {
        if (Collections.disjoint(readFields, fields))
            return false;
        for (FieldAccess field : findBranchConditions())
            if (field.isStatic && fields.contains(field))
                return true;
        return false;
    }

    private Set<FieldAccess> findBranchConditions() {
        Set<FieldAccess> fields = new HashSet<>();
        for (AbstractInsnNode instruction : method.instructions) {
            int opcode = instruction.getOpcode();
            boolean isTest = opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL ||
                             (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE);
            FieldAccess field = isTest ? flow().getFieldAt(instruction, 0) : null;
            if (field != null)
                fields.add(field);
        }
        return fields;
    }

    /** What initialisers and constructors store in their own fields is not filled lazily. */
    private void put(Map<AbstractInsnNode, FieldAccess> accesses, AbstractInsnNode instruction, FieldAccess field) {
        if (field == null)
            return;
        boolean isLazy = field.isStatic ? !(method.name.equals("<clinit>") && field.owner.equals(owner))
                                        : !isConstructor() && "LZ".indexOf(field.descriptor.charAt(0)) >= 0;
        if (isLazy)
            accesses.put(instruction, field);
    }

    private FieldAccess getTargetField(AbstractInsnNode instruction) {
        return flow().getFieldAt(instruction, instruction instanceof MethodInsnNode
                                                  ? Type.getArgumentCount(((MethodInsnNode)instruction).desc)
                                                  : 2);
    }

    private static boolean mayHoldContainer(FieldAccess field) {
        char sort = field.descriptor.charAt(0);
        if (sort == 'L')
            return Containers.isContainer(field.descriptor.substring(1, field.descriptor.length() - 1));
        return sort == '[' && field.isStatic;
    }

    private boolean isConstructor() { return method.name.equals("<init>"); }

    private FieldFlow flow() {
        if (flow == null)
            flow = new FieldFlow(owner, method);
        return flow;
    }
}

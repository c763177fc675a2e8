package whichtests.agent.instrument;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import whichtests.agent.record.Dependency;
import whichtests.agent.record.ObjectCache;
import whichtests.agent.record.Probes;
import whichtests.agent.record.SharedWork;
import whichtests.agent.record.StaticField;

/** Inserts calls of Probes into a method whose frames are expanded. */
final class MethodEditor {
    private static final String PROBES = Type.getInternalName(Probes.class);
    private static final int EXTRA_STACK = 5;

    private final MethodNode method;

    MethodEditor(MethodNode method) {
        this.method = method;
        method.maxStack += EXTRA_STACK;
    }

    void probeEntry(Dependency dependency) { method.instructions.insert(call("hit", "(I)V", dependency)); }

    /** A frame may name a NEW by its label, so nothing may come between the two. */
    void probeLine(LineNumberNode line, Dependency dependency) {
        AbstractInsnNode instruction = line;
        while (instruction != null && (instruction.getOpcode() < 0 || instruction.getOpcode() == Opcodes.NEW))
            instruction = instruction.getNext();
        if (instruction != null)
            method.instructions.insertBefore(instruction, call("hit", "(I)V", dependency));
    }

    void markWrite(AbstractInsnNode instruction, SharedWork work) {
        method.instructions.insertBefore(instruction, call("recordWrite", "(I)V", work));
    }

    /** All that happens in one call counts for the work. */
    void surroundCall(AbstractInsnNode instruction, SharedWork work) {
        int start = newLongLocal();
        method.instructions.insertBefore(instruction, recordRead(work));
        method.instructions.insertBefore(instruction, enter(start, work));
        markWrite(instruction, work);
        method.instructions.insert(instruction, exit(start, work));
    }

    /** All that happens in the method counts for those of the works that it fills. */
    void surroundBody(List<SharedWork> works) {
        int start = declareInFrames(newLongLocal());
        for (AbstractInsnNode exit : findExits())
            for (SharedWork work : works)
                method.instructions.insertBefore(exit, exit(start, work));
        method.instructions.insert(enter(start, works.size() == 1 ? works.get(0) : null));
        for (SharedWork work : works)
            method.instructions.insert(recordRead(work));
    }

    /** All that happens in the method counts for whoever gets the same object from it. */
    void surroundByResult(SharedWork work) {
        int start = declareInFrames(newLongLocal());
        for (AbstractInsnNode exit : findExits()) {
            method.instructions.insertBefore(exit, new InsnNode(Opcodes.DUP));
            method.instructions.insertBefore(exit, new VarInsnNode(Opcodes.LLOAD, start));
            method.instructions.insertBefore(exit, call("exitWithResult", "(Ljava/lang/Object;JI)V", work));
        }
        method.instructions.insert(enter(start, null));
    }

    List<AbstractInsnNode> findExits() {
        List<AbstractInsnNode> findExits = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions)
            if (instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN)
                findExits.add(instruction);
        return findExits;
    }

    private int newLongLocal() {
        method.maxLocals += 2;
        return method.maxLocals - 2;
    }

    private int declareInFrames(int local) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (!(instruction instanceof FrameNode))
                continue;
            List<Object> locals = new ArrayList<>(((FrameNode)instruction).local);
            int slots = 0;
            for (Object type : locals)
                slots += type == Opcodes.LONG || type == Opcodes.DOUBLE ? 2 : 1;
            for (; slots < local; slots++)
                locals.add(Opcodes.TOP);
            locals.add(Opcodes.LONG);
            ((FrameNode)instruction).local = locals;
        }
        return local;
    }

    /** `onlyWork` is the one work that the region may fill, or null. */
    private static InsnList enter(int start, SharedWork onlyWork) {
        InsnList instructions = new InsnList();
        if (onlyWork instanceof StaticField)
            instructions.add(call("enter", "(I)J", onlyWork));
        else
            instructions.add(new MethodInsnNode(Opcodes.INVOKESTATIC, PROBES, "rearm", "()J"));
        instructions.add(new VarInsnNode(Opcodes.LSTORE, start));
        return instructions;
    }

    private static InsnList recordRead(SharedWork work) {
        InsnList instructions = new InsnList();
        if (work instanceof ObjectCache) {
            instructions.add(loadOwner(work));
            instructions.add(call("recordRead", "(Ljava/lang/Object;I)V", work));
        }
        return instructions;
    }

    private static InsnList exit(int start, SharedWork work) {
        InsnList instructions = new InsnList();
        instructions.add(loadOwner(work));
        instructions.add(new VarInsnNode(Opcodes.LLOAD, start));
        instructions.add(call("exit", "(Ljava/lang/Object;JI)V", work));
        return instructions;
    }

    private static AbstractInsnNode loadOwner(SharedWork work) {
        return work instanceof ObjectCache ? new VarInsnNode(Opcodes.ALOAD, 0) : new InsnNode(Opcodes.ACONST_NULL);
    }

    private static InsnList call(String name, String descriptor, Dependency last) {
        InsnList instructions = new InsnList();
        instructions.add(last.id <= Short.MAX_VALUE ? new IntInsnNode(Opcodes.SIPUSH, last.id)
                                                    : new LdcInsnNode(last.id));
        instructions.add(new MethodInsnNode(Opcodes.INVOKESTATIC, PROBES, name, descriptor));
        return instructions;
    }
}

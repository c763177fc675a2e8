package whichtests.agent.instrument;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import whichtests.agent.record.Dependency;
import whichtests.agent.record.JvmClass;

/** What code depends on without running a method of it, so that no probe would tell. */
final class References {
    private final Set<Dependency> dependencies = new LinkedHashSet<>();

    private References() {}

    /** The fields that a method accesses, and the types that it tests for, names or calls through. */
    static Set<Dependency> of(MethodNode method) {
        References found = new References();
        for (AbstractInsnNode instruction : method.instructions)
            found.addInstruction(instruction);
        for (TryCatchBlockNode handler : method.tryCatchBlocks)
            if (handler.type != null)
                found.addClass(handler.type);
        return found.dependencies;
    }

    /** A class's supertypes, and the annotations that reflection finds in it. */
    static Set<Dependency> of(ClassNode node) {
        References found = new References();
        found.dependencies.addAll(getSupertypes(node));
        found.addValue(node.visibleAnnotations);
        for (FieldNode field : node.fields)
            found.addValue(field.visibleAnnotations);
        for (MethodNode method : node.methods)
            found.addValue(method.visibleAnnotations);
        return found.dependencies;
    }

    static List<JvmClass> getSupertypes(ClassNode node) {
        List<JvmClass> supertypes = new ArrayList<>();
        if (node.superName != null && !isJdk(node.superName))
            supertypes.add(JvmClass.named(node.superName));
        for (String name : node.interfaces)
            if (!isJdk(name))
                supertypes.add(JvmClass.named(name));
        return supertypes;
    }

    static boolean isJdk(String internalName) { return internalName.startsWith("java/"); }

    private void addInstruction(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof FieldInsnNode)
            addClass(((FieldInsnNode)instruction).owner);
        else if (instruction instanceof MethodInsnNode && opcode != Opcodes.INVOKESPECIAL)
            addClass(((MethodInsnNode)instruction).owner);
        else if (opcode == Opcodes.INSTANCEOF || opcode == Opcodes.CHECKCAST)
            addClass(((TypeInsnNode)instruction).desc);
        else if (opcode == Opcodes.LDC)
            addValue(((LdcInsnNode)instruction).cst);
        else if (opcode == Opcodes.INVOKEDYNAMIC) // A lambda, which inherits from its interface.
            addValue(Type.getReturnType(((InvokeDynamicInsnNode)instruction).desc));

        FieldAccess access = FieldAccess.of(instruction);
        if (access != null && access.isStatic && !access.isWrite && !StaticWriteProber.isClear(instruction))
            dependencies.add(access.getStaticField());
    }

    private void addValue(Object value) {
        if (value instanceof List) {
            for (Object element : (List<?>)value)
                addValue(element);
        } else if (value instanceof AnnotationNode) {
            addValue(Type.getType(((AnnotationNode)value).desc));
            addValue(((AnnotationNode)value).values);
        } else if (value instanceof Type && ((Type)value).getSort() == Type.OBJECT) {
            addClass(((Type)value).getInternalName());
        }
    }

    private void addClass(String internalName) {
        if (!isJdk(internalName) && internalName.charAt(0) != '[')
            dependencies.add(JvmClass.named(internalName));
    }
}

package whichtests.agent.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import whichtests.agent.record.JvmClass;
import whichtests.agent.record.StaticField;

/** A read or write of a field outside the JDK. Two are equal if they access the same field. */
final class FieldAccess {
    final String owner;
    final String name;
    final String descriptor;
    final boolean isStatic;
    final boolean isWrite;
    /** The method has no access to the field itself. */
    final boolean isThroughAccessor;

    private FieldAccess(String owner, String name, String descriptor, int opcode, boolean isThroughAccessor) {
        this.isThroughAccessor = isThroughAccessor;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
        isWrite = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
    }

    /** Null for any other instruction. */
    static FieldAccess of(AbstractInsnNode instruction) {
        if (instruction.getOpcode() == Opcodes.INVOKESTATIC && ((MethodInsnNode)instruction).name.startsWith("access$"))
            return fromAccessor((MethodInsnNode)instruction);
        if (!(instruction instanceof FieldInsnNode))
            return null;
        FieldInsnNode field = (FieldInsnNode)instruction;
        if (References.isJdk(field.owner) || field.name.startsWith("$"))
            return null;
        return new FieldAccess(field.owner, field.name, field.desc, field.getOpcode(), false);
    }

    /** Nested classes reach private static fields by `access$getCache$cp` in Kotlin and `access$100` in Java 8. */
    private static FieldAccess fromAccessor(MethodInsnNode call) {
        String name = call.name;
        boolean isKotlin = name.endsWith("$cp") || name.endsWith("$p");
        int start = "access$get".length();
        int end = name.lastIndexOf('$');
        String field = isKotlin && start < end
                           ? Character.toLowerCase(name.charAt(start)) + name.substring(start + 1, end)
                           : name.substring(0, name.length() - 1);
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type result = Type.getReturnType(call.desc);
        if (arguments.length == 0 && result != Type.VOID_TYPE && (isKotlin || name.endsWith("00")))
            return new FieldAccess(call.owner, field, result.getDescriptor(), Opcodes.GETSTATIC, true);
        if (arguments.length == 1 && (isKotlin ? name.startsWith("access$set") : name.endsWith("02")))
            return new FieldAccess(call.owner, field, arguments[0].getDescriptor(), Opcodes.PUTSTATIC, true);
        return null;
    }

    StaticField getStaticField() { return StaticField.of(JvmClass.named(owner), name); }

    @Override
    public boolean equals(Object other) {
        return other instanceof FieldAccess && name.equals(((FieldAccess)other).name) &&
            owner.equals(((FieldAccess)other).owner);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}

package whichtests.agent.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What the source calls a method. The name distinguishes a generated method from the function on its line. */
final class SourceNames {
    private SourceNames() {}

    /** "" if only its line can tell, and null if it is no function of the source. */
    static String of(ClassNode owner, MethodNode method) {
        String name = method.name;
        if (name.equals("<clinit>") || name.startsWith("access$") || (method.access & Opcodes.ACC_BRIDGE) != 0)
            return null;
        if (name.startsWith("lambda$"))
            return name;
        if (name.equals("<init>"))
            return (method.access & Opcodes.ACC_SYNTHETIC) != 0 ? null : name;
        boolean isKotlin = owner.sourceFile != null && owner.sourceFile.endsWith(".kt");
        return isKotlin && (owner.outerClass != null || isRenamedByKotlin(method)) ? "" : name;
    }

    private static boolean isRenamedByKotlin(MethodNode method) {
        for (char character : method.name.toCharArray())
            if (character != '_' && !Character.isLetterOrDigit(character))
                return true;
        if (method.invisibleAnnotations != null)
            for (AnnotationNode annotation : method.invisibleAnnotations)
                if (annotation.desc.equals("Lkotlin/jvm/JvmName;"))
                    return true;
        boolean isAccessor =
            method.name.startsWith("get") || method.name.startsWith("set") || method.name.startsWith("is");
        return isAccessor && !isDefaultAccessor(method);
    }

    /** It does nothing but load or store the field that it is named after. */
    private static boolean isDefaultAccessor(MethodNode method) {
        AbstractInsnNode last = method.instructions.getLast();
        while (last.getOpcode() < 0)
            last = last.getPrevious();
        AbstractInsnNode access = last.getPrevious();
        if (!(access instanceof FieldInsnNode))
            return false;
        int instructionCount = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof JumpInsnNode)
                return false;
            instructionCount += instruction.getOpcode() < 0 ? 0 : 1;
        }
        String field = ((FieldInsnNode)access).name;
        boolean isNamedAfterField =
            method.name.equals(field) || method.name.regionMatches(true, 3, field, 0, field.length());
        // A setter may check its argument for null, in three instructions.
        return isNamedAfterField &&
            (method.name.startsWith("set") ? instructionCount == 4 || instructionCount == 7 : instructionCount <= 3);
    }
}

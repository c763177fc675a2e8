package whichtests.agent.instrument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import whichtests.agent.record.SharedWork;

/**
 * An edit of a method of the JDK or of a library. Its target is a public static method that takes Objects: the local
 * variables that the hook names, where 0 is `this`, or the first argument of a static method.
 */
public final class Hook {
    /** As an owner, it stands for each library class named *Map that implements this interface. */
    public static final String CONCURRENT_MAPS = "java/util/concurrent/ConcurrentMap";

    private static final String OBJECT = "Ljava/lang/Object;";

    public enum Kind {
        /** Calls the target on entry. */
        BEFORE,
        /** Calls the target before each return. */
        AFTER,
        /** Leaves a void method at once if the target returns true. The method's arguments must be objects. */
        GUARD,
        /** Replaces the first local that it names, in a method whose arguments up to it take a slot each. */
        ARGUMENT,
        /** Passes the result before the locals, and returns what the target does. */
        RESULT,
        /** The method builds its result once, and then returns the same object. */
        CACHE_BY_RESULT
    }

    final String owner;
    private final String signature;
    private final Kind kind;
    private Class<?> target;
    private String targetName;
    private int[] locals;
    private SharedWork work;

    /** `signature` is the start of a method's name and descriptor, and may fit several: "open(". */
    public Hook(Kind kind, String owner, String signature) {
        this.kind = kind;
        this.owner = owner;
        this.signature = signature;
    }

    public Hook setTarget(Class<?> type, String name, int... arguments) {
        target = type;
        targetName = name;
        locals = arguments;
        return this;
    }

    public Hook attributeTo(SharedWork sharedWork) {
        work = sharedWork;
        return this;
    }

    /** Of several hooks on the entry of one method, the last runs first. Other methods are copied unread. */
    static byte[] applyAll(List<Hook> hooks, byte[] bytes) {
        ClassFile file = new ClassFile(bytes);
        ClassWriter writer = file.newWriter();
        file.reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String generic,
                                             String[] exceptions) {
                MethodVisitor copy = super.visitMethod(access, name, descriptor, generic, exceptions);
                List<Hook> matchingHooks = matchingHooks(hooks, access, name.concat(descriptor));
                if (matchingHooks.isEmpty())
                    return copy;
                return new MethodNode(Opcodes.ASM9, access, name, descriptor, generic, exceptions) {
                    @Override
                    public void visitEnd() {
                        for (Hook hook : matchingHooks)
                            hook.applyTo(this);
                        accept(copy);
                    }
                };
            }
        }, ClassReader.EXPAND_FRAMES);
        return file.toBytes(writer);
    }

    private static List<Hook> matchingHooks(List<Hook> hooks, int access, String method) {
        List<Hook> matchingHooks = new ArrayList<>();
        if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE)) == 0)
            for (Hook hook : hooks)
                if (method.startsWith(hook.signature))
                    matchingHooks.add(hook);
        return matchingHooks;
    }

    /** Initialises the target's class, which must not happen inside the hooked method. */
    void initializeTarget() throws ClassNotFoundException {
        if (target != null)
            Class.forName(target.getName());
    }

    private void applyTo(MethodNode method) {
        MethodEditor editor = new MethodEditor(method);
        if (kind == Kind.CACHE_BY_RESULT) {
            editor.surroundByResult(work);
        } else if (kind == Kind.AFTER || kind == Kind.RESULT) {
            for (AbstractInsnNode exit : editor.findExits())
                method.instructions.insertBefore(exit, kind == Kind.AFTER ? call("", "V") : replaceResult(method));
        } else if (kind == Kind.BEFORE) {
            method.instructions.insert(call("", "V"));
        } else {
            method.instructions.insert(kind == Kind.GUARD ? guard(method) : replaceArgument(method));
        }
    }

    private InsnList replaceResult(MethodNode method) {
        InsnList instructions = call(OBJECT, OBJECT);
        instructions.add(new TypeInsnNode(Opcodes.CHECKCAST, Type.getReturnType(method.desc).getInternalName()));
        return instructions;
    }

    private InsnList replaceArgument(MethodNode method) {
        int argument = (method.access & Opcodes.ACC_STATIC) != 0 ? locals[0] : locals[0] - 1;
        InsnList instructions = call("", OBJECT);
        instructions.add(
            new TypeInsnNode(Opcodes.CHECKCAST, Type.getArgumentTypes(method.desc)[argument].getInternalName()));
        instructions.add(new VarInsnNode(Opcodes.ASTORE, locals[0]));
        return instructions;
    }

    private InsnList guard(MethodNode method) {
        List<Object> frame = new ArrayList<>(Collections.singleton(owner));
        for (Type argument : Type.getArgumentTypes(method.desc))
            frame.add(argument.getInternalName());
        LabelNode proceed = new LabelNode();
        InsnList instructions = call("", "Z");
        instructions.add(new JumpInsnNode(Opcodes.IFEQ, proceed));
        instructions.add(new InsnNode(Opcodes.RETURN));
        instructions.add(proceed);
        instructions.add(new FrameNode(Opcodes.F_NEW, frame.size(), frame.toArray(), 0, new Object[0]));
        instructions.add(new InsnNode(Opcodes.NOP)); // The method may begin with a frame of its own.
        return instructions;
    }

    private InsnList call(String stackedTypes, String result) {
        InsnList instructions = new InsnList();
        StringBuilder descriptor = new StringBuilder("(").append(stackedTypes);
        for (int local : locals) {
            instructions.add(new VarInsnNode(Opcodes.ALOAD, local));
            descriptor.append(OBJECT);
        }
        instructions.add(new MethodInsnNode(Opcodes.INVOKESTATIC, Type.getInternalName(target), targetName,
                                            descriptor.append(')').append(result).toString()));
        return instructions;
    }
}

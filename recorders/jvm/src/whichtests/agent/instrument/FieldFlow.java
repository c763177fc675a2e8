package whichtests.agent.instrument;

import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Tells which operands of a method come from a static field or a field of `this`, or out of a container in one. */
final class FieldFlow extends BasicInterpreter {
    private static final BasicValue THIS = new BasicValue(BasicValue.REFERENCE_VALUE.getType());

    private final MethodNode method;
    private final Frame<BasicValue>[] frames;

    private static final class FieldValue extends BasicValue {
        final FieldAccess field;

        FieldValue(BasicValue plain, FieldAccess field) {
            super(plain.getType());
            this.field = field;
        }
    }

    FieldFlow(String owner, MethodNode method) {
        super(Opcodes.ASM9);
        this.method = method;
        try {
            frames = new Analyzer<>(this).analyze(owner, method);
        } catch (AnalyzerException invalid) {
            throw new IllegalArgumentException(invalid);
        }
    }

    /** The field behind the operand that lies `depth` below the top of the stack before an instruction, or null. */
    FieldAccess getFieldAt(AbstractInsnNode instruction, int depth) {
        Frame<BasicValue> frame = frames[method.instructions.indexOf(instruction)];
        return frame == null ? null : getField(frame.getStack(frame.getStackSize() - 1 - depth));
    }

    @Override
    public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
        return isInstanceMethod && local == 0 ? THIS : super.newParameterValue(isInstanceMethod, local, type);
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
        return from(FieldAccess.of(instruction), super.newOperation(instruction));
    }

    @Override
    public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand) throws AnalyzerException {
        if (instruction.getOpcode() == Opcodes.CHECKCAST)
            return operand;
        boolean readsOwnField = instruction.getOpcode() == Opcodes.GETFIELD && operand == THIS;
        return from(readsOwnField ? FieldAccess.of(instruction) : null, super.unaryOperation(instruction, operand));
    }

    @Override
    public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue first, BasicValue second)
        throws AnalyzerException {
        return from(instruction.getOpcode() == Opcodes.AALOAD ? getField(first) : null,
                    super.binaryOperation(instruction, first, second));
    }

    @Override
    public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> operands)
        throws AnalyzerException {
        FieldAccess field =
            Containers.asContainerCall(instruction) != null ? getField(operands.get(0)) : FieldAccess.of(instruction);
        return from(field, super.naryOperation(instruction, operands));
    }

    private static BasicValue from(FieldAccess field, BasicValue plain) {
        return field == null || plain == null ? plain : new FieldValue(plain, field);
    }

    private static FieldAccess getField(BasicValue value) {
        return value instanceof FieldValue ? ((FieldValue)value).field : null;
    }
}

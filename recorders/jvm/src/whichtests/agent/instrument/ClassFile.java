package whichtests.agent.instrument;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * A class to rewrite. One that is newer than ASM is read as the newest supported version; unknown content still fails.
 */
final class ClassFile {
    private static final int MAJOR_VERSION_OFFSET = 7;

    final ClassReader reader;
    private final byte version;

    ClassFile(byte[] bytes) {
        version = bytes[MAJOR_VERSION_OFFSET];
        byte[] readable = bytes;
        if (version > Opcodes.V27) {
            readable = bytes.clone();
            readable[MAJOR_VERSION_OFFSET] = Opcodes.V27;
        }
        reader = new ClassReader(readable);
    }

    ClassWriter newWriter() { return new ClassWriter(reader, 0); }

    byte[] toBytes(ClassWriter writer) {
        byte[] bytes = writer.toByteArray();
        bytes[MAJOR_VERSION_OFFSET] = version;
        return bytes;
    }
}

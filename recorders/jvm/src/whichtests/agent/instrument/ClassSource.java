package whichtests.agent.instrument;

import java.io.File;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import whichtests.agent.record.Project;

/** Where in the repository a class comes from. */
final class ClassSource {
    final Origin origin;
    /** Package and file, such as "shop/Cart.java"; null if no source file fits. */
    final String path;
    /** The same for a file that is generated or in another language; else null. */
    final String foreignPath;

    private ClassSource(Origin origin, String path, String foreignPath) {
        this.origin = origin;
        this.path = path;
        this.foreignPath = foreignPath;
    }

    /** Null for a library's class, and for one made at run time, such as a mock. */
    static ClassSource of(ClassFile file, Origin origin) {
        String name = file.reader.getClassName();
        String sourceName = readSourceName(file.reader);
        if (sourceName == null || sourceName.indexOf('.') < 0) {
            if (origin.isDirectory ? !new File(origin.path, name + ".class").isFile() : name.indexOf('$') >= 0)
                return null;
            sourceName = Project.getFileName(name).replaceFirst("\\$.*", "") + ".java";
        }
        String path = getSourcePath(name, sourceName);
        if (Project.hasSource(path) || (origin.isInProject && isKotlinSource(path)))
            return new ClassSource(origin, path, null);
        // Kotlin copies classes out of inline functions, and leaves them their source file's name.
        boolean isCopy = name.contains("$$") || name.contains("$sam$");
        return origin.isInProject ? new ClassSource(origin, null, isCopy ? null : path) : null;
    }

    static String getSourcePath(String internalName, String sourceName) {
        return internalName.substring(0, internalName.lastIndexOf('/') + 1) + Project.getFileName(sourceName);
    }

    /** A Kotlin file need not lie in the directory of its package. */
    static boolean isKotlinSource(String path) {
        return path.endsWith(".kt") && !Project.findSourcesByFileName(path).isEmpty();
    }

    private static String readSourceName(ClassReader reader) {
        String[] name = {null};
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public void visitSource(String source, String debug) {
                name[0] = source;
            }
        }, ClassReader.SKIP_CODE);
        return name[0];
    }
}

package whichtests.agent.instrument;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import whichtests.agent.record.Code;
import whichtests.agent.record.Dependency;
import whichtests.agent.record.Event;
import whichtests.agent.record.JvmClass;
import whichtests.agent.record.Scope;

/** Instruments one of the project's classes. It adds instructions and nothing that reflection could see. */
final class ClassProber {
    private final ClassFile file;
    private final ClassSource source;
    private final ClassNode node = new ClassNode();
    private final JvmClass type;
    private final InlinedLines inlined;
    private final Map<String, List<Code>> methodsByName = new HashMap<>();

    ClassProber(ClassFile file, ClassSource source) {
        this.file = file;
        this.source = source;
        file.reader.accept(node, ClassReader.EXPAND_FRAMES);
        type = JvmClass.named(node.name);
        inlined = new InlinedLines(node.sourceDebug);
    }

    byte[] probe() {
        List<MethodNode> methods = new ArrayList<>();
        for (MethodNode method : node.methods)
            if (method.instructions.size() > 0 && !method.name.startsWith("$jacoco"))
                methods.add(method);

        CacheProber caches = new CacheProber(node.name, methods);
        Map<String, Integer> lines = new HashMap<>();
        for (MethodNode method : methods) {
            Code code = createCode(method);
            methodsByName.putIfAbsent(method.name, new ArrayList<>());
            methodsByName.get(method.name).add(code);
            if ((method.access & Opcodes.ACC_BRIDGE) == 0)
                lines.putIfAbsent(method.name, code.line);
            inlined.probe(method, source.origin.path);
            caches.probe(method, code);
        }
        ClassWriter writer = file.newWriter();
        node.accept(writer);
        byte[] bytes = file.toBytes(writer);
        define(lines);
        return bytes;
    }

    private Code createCode(MethodNode method) {
        Set<Dependency> implied = References.of(method);
        implied.add(type);
        int line = getFirstLine(method);
        String name = SourceNames.of(node, method);
        boolean isFunction = name != null && (line > 0 || !name.isEmpty());
        return new Code(isFunction ? source.path : null, line, name, source.origin.path, implied);
    }

    private int getFirstLine(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions)
            if (instruction instanceof LineNumberNode && !inlined.contains(((LineNumberNode)instruction).line))
                return ((LineNumberNode)instruction).line;
        return 0;
    }

    private void define(Map<String, Integer> lines) {
        JvmClass.Definition definition = new JvmClass.Definition();
        definition.path = source.path;
        definition.origin = source.origin.path;
        definition.lines = lines;
        definition.methodsByName = methodsByName;
        definition.isLocal = node.outerClass != null;
        definition.supertypes = References.getSupertypes(node);
        definition.staticFields = new HashSet<>();
        for (FieldNode field : node.fields)
            if ((field.access & Opcodes.ACC_STATIC) != 0)
                definition.staticFields.add(field.name);
        type.define(definition);

        Scope scope = type.scope();
        if (source.path != null)
            scope.add(Event.of("load", source.path, source.origin.path));
        if (source.foreignPath != null)
            scope.add(
                Event.of("load", source.origin.path + (source.origin.isDirectory ? "/" : "!/") + source.foreignPath));
        for (Dependency declared : References.of(node))
            scope.add(declared);
    }
}

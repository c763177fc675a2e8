package whichtests.agent.instrument;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import whichtests.agent.record.Code;
import whichtests.agent.record.Dependency;
import whichtests.agent.record.Event;

/**
 * Kotlin copies an inline function's body into its callers, under line numbers past the end of their file. The class's
 * source map (JSR 45) says where those lines came from.
 */
final class InlinedLines {
    private final TreeMap<Integer, Range> rangesByFirstLine = new TreeMap<>();

    private static final class Range {
        String path;
        int sourceLine;
        int length;
    }

    /** `sourceMap` may be null. */
    InlinedLines(String sourceMap) {
        int start = sourceMap == null ? -1 : sourceMap.indexOf("*S Kotlin\n");
        if (start < 0)
            return;
        Map<String, String> paths = new HashMap<>();
        String[] lines = sourceMap.substring(start).split("\n");
        for (int index = 1; index < lines.length && !lines[index].startsWith("*S"); index++) {
            if (lines[index].startsWith("+ ")) {
                String[] file = lines[index].split(" ", 3);
                paths.put(file[1], ClassSource.getSourcePath(lines[++index], file[2]));
            } else if (lines[index].indexOf('#') > 0) {
                addRange(lines[index], paths);
            }
        }
    }

    boolean contains(int line) {
        Map.Entry<Integer, Range> range = rangesByFirstLine.floorEntry(line);
        return range != null && line < range.getKey() + range.getValue().length;
    }

    /** Puts a probe on each line that came from one of the project's files. */
    void probe(MethodNode method, String origin) {
        if (rangesByFirstLine.isEmpty())
            return;
        MethodEditor editor = new MethodEditor(method);
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (!(instruction instanceof LineNumberNode) || !contains(((LineNumberNode)instruction).line))
                continue;
            LineNumberNode line = (LineNumberNode)instruction;
            Map.Entry<Integer, Range> entry = rangesByFirstLine.floorEntry(line.line);
            Range range = entry.getValue();
            if (!ClassSource.isKotlinSource(range.path))
                continue;
            Dependency file = Event.of("load", range.path, origin);
            int sourceLine = range.sourceLine + line.line - entry.getKey();
            editor.probeLine(line, new Code(range.path, sourceLine, "", origin, Collections.singleton(file)));
        }
    }

    /** Reads "LINE#FILE,LENGTH:FIRST", in which the length is optional. */
    private void addRange(String text, Map<String, String> paths) {
        String[] sides = text.split(":");
        String[] source = sides[0].replace('#', ',').split(",");
        int first = Integer.parseInt(sides[1].split(",")[0]);
        Range range = new Range();
        range.sourceLine = Integer.parseInt(source[0]);
        range.path = paths.getOrDefault(source[1], "");
        range.length = source.length > 2 ? Integer.parseInt(source[2]) : 1;
        if (first != range.sourceLine || !source[1].equals("1"))
            rangesByFirstLine.put(first, range);
    }
}

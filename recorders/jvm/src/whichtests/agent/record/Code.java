package whichtests.agent.record;

import java.util.Collection;

/** A method, or a line of a Kotlin inline function where it was inlined. */
public final class Code extends Dependency {
    public final int line;
    private final String path;
    private final String name;
    private final String origin;
    private final Dependency[] implied;
    private boolean defined;
    /** The files that libraries accessed when it called them. Guarded by the lock of EventWriter. */
    private IntSet libraryReads;

    /**
     * @param path null if it is no function in any source file
     * @param implied the classes and static fields that it names, which need no probes of their own
     */
    public Code(String path, int line, String name, String origin, Collection<Dependency> implied) {
        this.path = path;
        this.line = line;
        this.name = name;
        this.origin = origin;
        this.implied = implied.toArray(new Dependency[0]);
    }

    public void addLibraryRead(Event read) {
        synchronized (EventWriter.class) {
            if (libraryReads == null)
                libraryReads = new IntSet();
            libraryReads.add(read.id);
        }
    }

    @Override
    void report(Scope scope) {
        if (libraryReads != null && scope.wasOpened)
            addCachedLibraryReads(scope);
        for (Dependency dependency : implied)
            scope.add(dependency);
        if (path == null)
            return;
        if (!defined)
            EventWriter.write("code", Integer.toString(id), path, Integer.toString(line), name, origin);
        defined = true;
        EventWriter.recordHit(this);
    }

    /** If the same method ran without any of those accesses, the library may have cached their result in a field. */
    private void addCachedLibraryReads(Scope scope) {
        for (int index = 0; index < libraryReads.size(); index++)
            if (scope.has(libraryReads.get(index)))
                return;
        for (int index = 0; index < libraryReads.size(); index++)
            scope.add(libraryReads.get(index));
    }
}

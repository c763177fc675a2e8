package whichtests.agent.record;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;

/** A class that the project's code names. Its scope holds its source file, its supertypes and its initialiser. */
public final class JvmClass extends SharedWork {
    private static final ConcurrentMap<String, JvmClass> ALL = new AgentMap<>();
    private static final ConcurrentMap<String, String> ORIGIN_OF_PACKAGE = new AgentMap<>();

    final String name;
    private final String internalName;
    private volatile Definition definition;
    private volatile Dependency declaration;
    private volatile boolean wasInspected;
    private volatile boolean isRequestedByName;

    /** What the class file says. Only the project's classes have one. */
    public static final class Definition {
        /** Its source file's package and name, or null. */
        public String path;
        /** The directory or archive that it came from. */
        public String origin;
        /** It is declared inside a function or an initialiser. */
        public boolean isLocal;
        public List<JvmClass> supertypes;
        public Set<String> staticFields;
        /** A line of the first method of each name. */
        public Map<String, Integer> lines;
        public Map<String, List<Code>> methodsByName;
    }

    private JvmClass(String name) {
        this.name = name;
        this.internalName = name.replace('.', '/');
    }

    /** Takes "shop.Cart$Line" or "shop/Cart$Line". */
    public static JvmClass named(String anyName) {
        String name = anyName.replace('/', '.');
        JvmClass existing = ALL.get(name);
        if (existing == null)
            ALL.putIfAbsent(name, new JvmClass(name));
        return existing != null ? existing : ALL.get(name);
    }

    /** Null unless it is a loaded class of the project. */
    public static JvmClass defined(String name) {
        JvmClass existing = ALL.get(name);
        return existing != null && existing.definition != null ? existing : null;
    }

    public static boolean isAnyDefined() { return !ORIGIN_OF_PACKAGE.isEmpty(); }

    public void define(Definition parts) {
        definition = parts;
        Project.addPackage(internalName);
        ORIGIN_OF_PACKAGE.putIfAbsent(Project.getDirectory(internalName),
                                      parts.origin + (parts.origin.endsWith(".jar") ? "!" : ""));
    }

    /** Code requests the class by name, so it also depends on its absence. */
    public JvmClass markRequestedByName() {
        isRequestedByName = true;
        return this;
    }

    /** A library may cache what reflection told it, so every user of the class then depends on its declarations. */
    public void markInspected() {
        if (wasInspected)
            return;
        wasInspected = true;
        scope().add(getDeclaration());
    }

    /** Returns the dependency on the header, fields, annotations and member list of this class and its supertypes. */
    Dependency getDeclaration() {
        if (declaration == null)
            declaration = new TypeDeclaration(this);
        return declaration;
    }

    public Scope scope() { return Scope.named("the class " + name); }

    /** Null unless it is a loaded class of the project. */
    public Definition definition() { return definition; }

    /** Inherited ones count. */
    public boolean hasMethod(String method) {
        return definition != null && (definition.lines.containsKey(method) ||
                                      definition.supertypes.stream().anyMatch(type -> type.hasMethod(method)));
    }

    /** This class or the supertype that declares a static field, or null. */
    JvmClass findDeclaringClass(String field) {
        if (definition == null)
            return null;
        JvmClass declarer = definition.staticFields.contains(field) ? this : null;
        for (int index = 0; declarer == null && index < definition.supertypes.size(); index++)
            declarer = definition.supertypes.get(index).findDeclaringClass(field);
        return declarer;
    }

    @Override
    Scope getScopeFor(Object owner) {
        return scope();
    }

    @Override
    void report(Scope user) {
        if (!Project.mayContainClass(internalName))
            return;
        scope().reportUseBy(user);
        String origin =
            isRequestedByName && definition == null ? ORIGIN_OF_PACKAGE.get(Project.getDirectory(internalName)) : null;
        if (origin != null && Project.isBuilt(origin) && !name.contains("$")) {
            scope().add(Event.of("read", origin + "/" + internalName + ".java"));
            scope().add(Event.of("read", origin + "/" + internalName + ".kt"));
        }
    }
}

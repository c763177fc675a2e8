package whichtests.agent.record;

/** The `type` event of a class. Without reflection, a library reaches only members that override its own. */
final class TypeDeclaration extends Dependency {
    private final JvmClass type;
    private boolean isDefined;

    TypeDeclaration(JvmClass type) { this.type = type; }

    @Override
    void report(Scope scope) {
        JvmClass.Definition definition = type.definition();
        if (definition == null)
            return;
        for (JvmClass supertype : definition.supertypes)
            scope.add(supertype.getDeclaration());
        String name = type.name.substring(type.name.lastIndexOf('.') + 1);
        // An anonymous or local class is part of the function or field that contains it.
        if (definition.path == null || definition.isLocal)
            return;
        if (!isDefined)
            EventWriter.write("code", Integer.toString(id), definition.path, "0", name, definition.origin);
        isDefined = true;
        EventWriter.write("type", scope.label, Integer.toString(id));
    }
}

package whichtests.agent.record;

/**
 * The reflective construction of an object. Libraries create the drivers, serialisers and providers that they cache
 * this way, so it counts for every user of the object's class.
 */
public final class Construction extends SharedWork {
    @Override
    boolean recordRead(Object instance) {
        return JvmClass.defined(instance.getClass().getName()) == null;
    }

    @Override
    Scope getScopeFor(Object instance) {
        return JvmClass.named(instance.getClass().getName()).scope();
    }

    @Override
    void report(Scope user) {
        // Users depend on the class, never on this.
    }
}

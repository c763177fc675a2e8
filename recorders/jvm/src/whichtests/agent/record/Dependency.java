package whichtests.agent.record;

import java.util.Arrays;

/** Something that a scope can depend on: a method, a class, a file, another scope. Probes name it by its number. */
public abstract class Dependency {
    private static volatile Dependency[] all = new Dependency[4096];
    private static int count = 1;

    public final int id = register();

    /** The last epoch in which every open scope was known to have it. */
    int attributedEpoch = -1;

    Dependency() {}

    static Dependency getById(int id) { return all[id]; }

    /** Tells the events file that the scope depends on this. It may add further dependencies to the scope. */
    abstract void report(Scope scope);

    private int register() {
        synchronized (Dependency.class) {
            Dependency[] table = count < all.length ? all : Arrays.copyOf(all, count * 2);
            table[count] = this;
            all = table;
            return count++;
        }
    }
}

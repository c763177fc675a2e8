package whichtests.agent.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import whichtests.agent.record.Event;
import whichtests.agent.record.Project;
import whichtests.agent.record.Scope;

/** Puts probes into the project's classes, and hooks into a few of the JDK's and the libraries'. */
public final class Transformer implements ClassFileTransformer {
    private final Map<String, List<Hook>> hooksByClass = new HashMap<>();

    public Transformer(List<Hook> hooks) {
        for (Hook hook : hooks) {
            if (!hooksByClass.containsKey(hook.owner))
                hooksByClass.put(hook.owner, new ArrayList<>());
            hooksByClass.get(hook.owner).add(hook);
        }
    }

    public void install(Instrumentation instrumentation) throws UnmodifiableClassException, ClassNotFoundException {
        for (List<Hook> hooks : hooksByClass.values())
            for (Hook hook : hooks)
                hook.initializeTarget();
        // One that can retransform runs after those that cannot, so JaCoCo still sees each class as it is on disk.
        instrumentation.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses())
            if (!type.isInterface() && hooksByClass.containsKey(type.getName().replace('.', '/')))
                loaded.add(type);
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                            byte[] bytes) {
        if (name == null)
            return null;
        byte[] probed = loader == null ? null : addProbes(name, domain, bytes);
        try {
            boolean isLibraryMap = loader != null && probed == null && isConcurrentMap(name, bytes);
            List<Hook> hooks = hooksByClass.get(isLibraryMap ? Hook.CONCURRENT_MAPS : name);
            if (hooks == null || name.equals(Hook.CONCURRENT_MAPS))
                return probed;
            return Hook.applyAll(hooks, probed == null ? bytes : probed);
        } catch (RuntimeException failure) {
            Scope.PROCESS.add(Event.of("blind"));
            return probed;
        }
    }

    private static boolean isConcurrentMap(String name, byte[] bytes) {
        return name.endsWith("Map") &&
            Arrays.asList(new ClassFile(bytes).reader.getInterfaces()).contains(Hook.CONCURRENT_MAPS);
    }

    private static byte[] addProbes(String name, ProtectionDomain domain, byte[] bytes) {
        ClassSource source = null;
        try {
            Origin origin = Origin.of(domain);
            if (!origin.isInProject && !Project.mayContainClass(name))
                return null;
            ClassFile file = new ClassFile(bytes);
            source = ClassSource.of(file, origin);
            return source == null ? null : new ClassProber(file, source).probe();
        } catch (RuntimeException failure) {
            // For example, a method exceeds the size limit. Without probes, all tests depend on the source file.
            if (source == null || source.path == null)
                Scope.PROCESS.add(Event.of("blind"));
            else
                for (String path : Project.findSourcesByFileName(source.path))
                    Scope.PROCESS.add(Event.of("read", path));
            return null;
        }
    }
}

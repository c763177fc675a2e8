package whichtests.agent.watch;

import static whichtests.agent.instrument.Hook.Kind.AFTER;
import static whichtests.agent.instrument.Hook.Kind.ARGUMENT;
import static whichtests.agent.instrument.Hook.Kind.BEFORE;
import static whichtests.agent.instrument.Hook.Kind.CACHE_BY_RESULT;
import static whichtests.agent.instrument.Hook.Kind.RESULT;

import java.util.ArrayList;
import java.util.List;
import whichtests.agent.instrument.Hook;
import whichtests.agent.record.Construction;
import whichtests.agent.record.MapCaches;
import whichtests.agent.record.ObjectCache;

/** The hooks in the JDK and in libraries. A method that a version lacks is ignored. */
public final class Watchers {
    private static final String[] FILE_SYSTEMS = {"sun/nio/fs/UnixFileSystemProvider",
                                                  "sun/nio/fs/LinuxFileSystemProvider"};

    private final List<Hook> hooks = new ArrayList<>();

    private Watchers() {}

    public static List<Hook> createHooks(boolean runsTests) {
        Watchers watchers = new Watchers();
        watchers.watchFiles();
        watchers.watchArchives();
        watchers.watchReflection();
        watchers.watchChildren();
        watchers.watchVariables();
        if (runsTests) {
            watchers.watchJdkState();
            watchers.watchMaps();
            watchers.watchLazyFields();
        }
        return watchers.hooks;
    }

    private void watchFiles() {
        Class<?> files = FileWatcher.class;
        before("java/io/FileInputStream", "<init>(Ljava/io/File;", files, "onOpen", 1);
        before("java/io/FileOutputStream", "<init>(Ljava/io/File;Z", files, "onOverwrite", 1);
        before("java/io/RandomAccessFile", "<init>(Ljava/io/File;Ljava/lang/String;", files, "onOpenRandomAccess", 1,
               2);
        before("java/io/File", "exists( isFile( isDirectory( canRead( canWrite( canExecute( length( lastModified(",
               files, "onCheck", 0);
        before("java/io/File", "createNewFile(", files, "onOverwrite", 0);
        before("java/io/File", "renameTo(", files, "onOverwrite", 1);
        before("java/io/File", "createNewFile( renameTo(", files, "onCheck", 0);
        before("java/io/File", "list() normalizedList(", files, "onList", 0);
        before("sun/nio/fs/UnixPath", "toRealPath(", files, "onCheck", 0);
        for (String provider : FILE_SYSTEMS) {
            before(provider, "newByteChannel( newFileChannel( newAsynchronousFileChannel(", files, "onOpenChannel", 1,
                   2);
            before(provider, "copy( move(", files, "onOverwrite", 2);
            before(provider, "copy( move(", files, "onOpen", 1);
            before(provider, "checkAccess( readAttributes getFileAttributeView( exists( isDirectory( isRegularFile(",
                   files, "onCheck", 1);
            before(provider, "isReadable( isWritable( isExecutable( isSameFile( readSymbolicLink(", files, "onCheck",
                   1);
            before(provider, "isSameFile(", files, "onCheck", 2);
            before(provider, "newDirectoryStream(", files, "onList", 1);
        }
    }

    private void watchArchives() {
        Class<?> archives = ArchiveWatcher.class;
        before("java/util/zip/ZipFile", "<init>(Ljava/io/File;ILjava/nio/charset/Charset;", FileWatcher.class, "onOpen",
               1);
        before("java/util/jar/JarFile", "getEntry(Ljava/lang/String;", archives, "onCheck", 0, 1);
        before("java/util/zip/ZipFile", "getInputStream(Ljava/util/zip/ZipEntry;", archives, "onOpen", 0, 1);
        before("java/util/jar/JarFile", "entries( stream(", archives, "onList", 0);
    }

    private void watchReflection() {
        Class<?> reflection = ReflectionWatcher.class;
        before("java/lang/Class", "forName(Ljava/lang/String;", reflection, "onForName", 0);
        before("java/lang/Class", "reflectionData( annotationData( getEnumConstantsShared( enumConstantDirectory(",
               reflection, "onInspect", 0);
        before("java/lang/Class", "getRecordComponents( getPermittedSubclasses( getDeclaredClasses( getGenericInfo(",
               reflection, "onInspect", 0);
        before("java/lang/invoke/MethodHandles$Lookup",
               "findVirtual( findStatic findConstructor( findGetter( findSetter( findVarHandle(", reflection,
               "onInspect", 1);
    }

    private void watchChildren() {
        String start = "start([Ljava/lang/String;Ljava/util/Map;";
        hooks.add(new Hook(ARGUMENT, "java/lang/ProcessImpl", start).setTarget(ChildWatcher.class, "command", 0));
        hooks.add(
            new Hook(ARGUMENT, "java/lang/ProcessImpl", start).setTarget(ChildWatcher.class, "environment", 1, 0, 2));
        before("java/util/concurrent/ForkJoinTask", "fork(", ChildWatcher.class, "onFork", 0);
    }

    private void watchVariables() {
        String environment = "java/lang/ProcessEnvironment$";
        before(environment + "StringEnvironment", "get( containsKey(", VariableWatcher.class, "onGet", 1);
        before(environment + "StringEntry", "getValue(", VariableWatcher.class, "onGetValue", 0);
    }

    private void watchJdkState() {
        Class<?> state = JdkStateWatcher.class;
        before("java/util/TimeZone", "getDefaultRef(", state, "onGetTimeZone");
        before("java/util/TimeZone", "setDefault(", state, "onSetTimeZone");
        before("java/util/Locale", "getDefault(", state, "onGetLocale");
        before("java/util/Locale", "setDefault(", state, "onSetLocale");
        // Properties inherits most methods from Hashtable in Java 8, and overrides them since.
        for (String table : new String[] {"java/util/Properties", "java/util/Hashtable"}) {
            before(table, "get( getProperty( getOrDefault( containsKey(", state, "onGetProperty", 0, 1);
            before(table, "put( putIfAbsent( remove(", state, "onSetProperty", 0, 1);
            before(table, "putAll(", state, "onSetProperties", 0, 1);
        }
        hooks.add(new Hook(AFTER, "java/lang/System", "setProperties(").setTarget(state, "onReplaceProperties"));
    }

    private void watchMaps() {
        MapCaches.loadClasses();
        Class<?> caches = MapCaches.class;
        String key = "(Ljava/lang/Object;";
        String hashMap = "java/util/HashMap";
        String concurrentMap = "java/util/concurrent/ConcurrentHashMap";
        // Every lookup of HashMap, LinkedHashMap and HashSet calls getNode(), which took the hash before Java 16.
        hooks.add(new Hook(RESULT, hashMap, "getNode" + key).setTarget(caches, "onLookup", 0, 1));
        hooks.add(new Hook(RESULT, hashMap, "getNode(I").setTarget(caches, "onLookup", 0, 2));
        for (String map : new String[] {hashMap, concurrentMap, "java/util/WeakHashMap", Hook.CONCURRENT_MAPS}) {
            if (!map.equals(hashMap))
                hooks.add(new Hook(RESULT, map, "get" + key + ")").setTarget(caches, "onLookup", 0, 1));
            before(map, "put" + key + "Ljava/lang/Object;)", caches, "onPut", 0, 1, 2);
            before(map, "putIfAbsent" + key + "Ljava/lang/Object;)", caches, "onPutIfAbsent", 0, 1, 2);
        }
        for (String map : new String[] {hashMap, concurrentMap, Hook.CONCURRENT_MAPS}) {
            String computeIfAbsent = "computeIfAbsent" + key + "Ljava/util/function/Function;)";
            String compute = "compute" + key + "Ljava/util/function/BiFunction;)";
            hooks.add(new Hook(ARGUMENT, map, computeIfAbsent).setTarget(caches, "wrapFunction", 2, 0, 1));
            hooks.add(new Hook(ARGUMENT, map, compute).setTarget(caches, "wrapBiFunction", 2, 0, 1));
            for (String method : new String[] {computeIfAbsent, compute})
                hooks.add(new Hook(RESULT, map, method).setTarget(caches, "onLookup", 0, 1));
        }
    }

    /** These libraries cache the project's objects in fields, where MapCaches cannot see them. */
    private void watchLazyFields() {
        cacheByResult("com/google/inject/internal/SingletonScope$1", "get(", "the Guice singleton");
        cacheByResult("dagger/internal/DoubleCheck", "get(", "the Dagger singleton");
        hooks.add(
            new Hook(CACHE_BY_RESULT, "java/lang/reflect/Constructor", "newInstance(").attributeTo(new Construction()));
        for (String store : new String[] {"platform/engine/support/store/NamespacedHierarchicalStore",
                                          "jupiter/engine/execution/ExtensionValuesStore"})
            for (String method : new String[] {"getOrComputeIfAbsent(", "computeIfAbsent("})
                cacheByResult("org/junit/" + store, method, "the value in JUnit's store");
    }

    /** `signatures` has spaces between them. */
    private void before(String owner, String signatures, Class<?> target, String name, int... locals) {
        for (String signature : signatures.split(" "))
            hooks.add(new Hook(BEFORE, owner, signature).setTarget(target, name, locals));
    }

    private void cacheByResult(String owner, String signature, String label) {
        hooks.add(new Hook(CACHE_BY_RESULT, owner, signature).attributeTo(new ObjectCache(label)));
    }
}

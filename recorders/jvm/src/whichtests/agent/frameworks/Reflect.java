package whichtests.agent.frameworks;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import whichtests.agent.record.AgentMap;

/** Access to the frameworks, whose classes the boot loader cannot see and whose versions differ. */
final class Reflect {
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            return new AgentMap<>();
        }
    };

    private Reflect() {}

    /** Calls a static method if `receiver` is a Class. An Optional result becomes its value or null. */
    @SuppressWarnings("unchecked")
    static <T> T call(Object receiver, String name, Object... arguments) {
        Class<?> type = receiver instanceof Class ? (Class<?>)receiver : receiver.getClass();
        try {
            Method method = METHODS.get(type).get(name);
            if (method == null) {
                method = find(type, name, arguments);
                METHODS.get(type).put(name, method);
            }
            Object result = method.invoke(receiver, arguments);
            return (T)(result instanceof Optional ? ((Optional<?>)result).orElse(null) : result);
        } catch (ReflectiveOperationException failure) {
            throw unsupported(type, name, failure);
        }
    }

    /** Sets the field that has one of these names. */
    static void set(Object receiver, Class<?> declarer, Object value, String... names) {
        try {
            for (Field field : declarer.getDeclaredFields())
                if (Arrays.asList(names).contains(field.getName())) {
                    field.setAccessible(true);
                    field.set(receiver, value);
                }
        } catch (IllegalAccessException failure) {
            throw unsupported(declarer, names[0], failure);
        }
    }

    /** The class of that name from the class loader of `reference`, or null. */
    static Class<?> loadClass(Object reference, String name) {
        try {
            return reference.getClass().getClassLoader().loadClass(name);
        } catch (ClassNotFoundException notFound) {
            return null;
        }
    }

    /** An object with those of the interfaces that exist. The handler does not get the methods of Object. */
    static Object implement(Object reference, InvocationHandler handler, String... interfaces) {
        List<Class<?>> types = new ArrayList<>();
        for (String name : interfaces)
            if (loadClass(reference, name) != null)
                types.add(loadClass(reference, name));
        InvocationHandler fullHandler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() != Object.class)
                return handler.invoke(proxy, method, arguments);
            return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(handler);
        };
        return Proxy.newProxyInstance(types.get(0).getClassLoader(), types.toArray(new Class<?>[0]), fullHandler);
    }

    /** The annotation of that simple name, also if it is inherited or stands on another annotation; or null. */
    static Annotation annotation(AnnotatedElement element, String simpleName) {
        return annotation(element, "." + simpleName, new HashSet<>());
    }

    private static Annotation annotation(AnnotatedElement element, String suffix, Set<Class<?>> seen) {
        for (Annotation annotation : element.getAnnotations()) {
            Class<?> type = annotation.annotationType();
            Annotation found = type.getName().endsWith(suffix) ? annotation : null;
            if (found == null && seen.add(type))
                found = annotation(type, suffix, seen);
            if (found != null)
                return found;
        }
        return null;
    }

    private static Method find(Class<?> type, String name, Object[] arguments) throws NoSuchMethodException {
        Method best = null;
        for (Method method : collectMethods(type))
            if (method.getName().equals(name) && accepts(method, arguments) && (best == null || takesObject(best)))
                best = method;
        if (best == null)
            throw new NoSuchMethodException(name);
        best.setAccessible(true);
        return best;
    }

    /** Inherited ones come last. */
    private static List<Method> collectMethods(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            methods.addAll(Arrays.asList(type.getDeclaredMethods()));
        } catch (NoClassDefFoundError optionalDependency) {
            // TestNG's classes name Guice, which may be absent. Their interfaces declare the methods too.
        }
        if (type.getSuperclass() != null)
            methods.addAll(collectMethods(type.getSuperclass()));
        for (Class<?> supertype : type.getInterfaces())
            methods.addAll(collectMethods(supertype));
        return methods;
    }

    private static boolean accepts(Method method, Object[] arguments) {
        boolean accepts = method.getParameterCount() == arguments.length;
        for (int index = 0; accepts && index < arguments.length; index++)
            accepts = method.getParameterTypes()[index].isInstance(arguments[index]);
        return accepts;
    }

    private static boolean takesObject(Method method) {
        return method.getParameterCount() == 1 && method.getParameterTypes()[0] == Object.class;
    }

    private static IllegalStateException unsupported(Class<?> type, String member, Exception cause) {
        return new IllegalStateException("whichtests could not use " + type.getName() + "." + member, cause);
    }
}

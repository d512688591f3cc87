package qarena.harness;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import net.sf.robocode.battle.IBattleManagerBase;
import net.sf.robocode.core.ContainerBase;
import net.sf.robocode.repository.IRepositoryManagerBase;

/** Reads what the engine's public interface leaves out. Its classes live in a class loader of their own. */
final class Internals {
    private Internals() {}

    /** The battle that is being played. */
    static Object battle() {
        return get(ContainerBase.getComponent(IBattleManagerBase.class), "battle");
    }

    /** Has the engine read its folder of robots anew. By itself it would go on using a jar that has been replaced. */
    static void forgetRobots() {
        Object repository = ContainerBase.getComponent(IRepositoryManagerBase.class);
        invoke(method(repository, "reload"), repository, true);
    }

    /** The value of a private field. */
    @SuppressWarnings("unchecked")
    static <T> T get(Object owner, String name) {
        try {
            return (T) field(owner, name).get(owner);
        } catch (ReflectiveOperationException error) {
            throw unexpected(name, error);
        }
    }

    static void set(Object owner, String name, Object value) {
        set(field(owner, name), owner, value);
    }

    static void set(Field field, Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (ReflectiveOperationException error) {
            throw unexpected(field.getName(), error);
        }
    }

    static Field field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException error) {
            throw unexpected(name, error);
        }
    }

    /** The result of a public method without arguments. */
    @SuppressWarnings("unchecked")
    static <T> T call(Object owner, String name) {
        try {
            return (T) owner.getClass().getMethod(name).invoke(owner);
        } catch (ReflectiveOperationException error) {
            throw unexpected(name, error);
        }
    }

    /** The only method of this name. Looking it up once saves time where it is called in every turn. */
    static Method method(Object owner, String name) {
        // Not getMethods: that would load the engine's classes a second time, by way of its interfaces.
        for (Class<?> kind = owner.getClass(); kind != null; kind = kind.getSuperclass()) {
            for (Method method : kind.getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return method;
                }
            }
        }
        throw unexpected(name, null);
    }

    static Object invoke(Method method, Object owner, Object... arguments) {
        try {
            return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException error) {
            throw unexpected(method.getName(), error);
        }
    }

    /** A constructor of a class in the package of `neighbour`. */
    static Constructor<?> constructor(Object neighbour, String name, Class<?>... parameters) {
        Class<?> known = neighbour.getClass();
        try {
            String fullName = known.getPackage().getName() + "." + name;
            return Class.forName(fullName, true, known.getClassLoader()).getConstructor(parameters);
        } catch (ReflectiveOperationException error) {
            throw unexpected(name, error);
        }
    }

    static Object make(Constructor<?> constructor, Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException error) {
            throw unexpected(constructor.getName(), error);
        }
    }

    static IllegalStateException unexpected(String name, Exception cause) {
        return new IllegalStateException("This Robocode differs from those that qarena knows in " + name, cause);
    }
}

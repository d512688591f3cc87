package qarena.harness;

import java.lang.reflect.Field;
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
        try {
            repository.getClass().getMethod("reload", boolean.class).invoke(repository, true);
        } catch (ReflectiveOperationException error) {
            throw unexpected("reload", error);
        }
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
        try {
            field(owner, name).set(owner, value);
        } catch (ReflectiveOperationException error) {
            throw unexpected(name, error);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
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

    private static IllegalStateException unexpected(String name, Exception cause) {
        return new IllegalStateException("This Robocode differs from those that qarena knows in " + name, cause);
    }
}

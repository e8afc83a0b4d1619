package dev.heddle.runtime.host;

import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.InvocationTargetException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The methods of {@code java.lang.foreign.MemorySegment}, which the JDK that this is compiled for lacks. */
final class Segments {
    private static final @Nullable Class<?> SEGMENT = type("MemorySegment");

    private Segments() {}

    static boolean isSegment(Class<?> type) {
        return SEGMENT != null && SEGMENT.isAssignableFrom(type);
    }

    static long bytes(Object segment) {
        return (Long) call("byteSize", segment, new Class<?>[0]);
    }

    /** Whether only the thread that owns its arena may touch it. */
    static boolean isConfined(Object segment) {
        return !(Boolean)
                call("isAccessibleBy", segment, new Class<?>[] {Thread.class}, new Thread("heddle-any-other"));
    }

    static boolean viewsConfinedSegment(Buffer buffer) {
        return SEGMENT != null
                && buffer.isDirect()
                && Runtime.version().feature() >= 21
                && isConfined(call("ofBuffer", null, new Class<?>[] {Buffer.class}, buffer));
    }

    /** What {@link #copy} takes for cells in the machine's byte order, at any alignment. */
    static Object layout(ElementType type) {
        try {
            return requireType("ValueLayout")
                    .getField(type.bytes() == 1 ? "JAVA_BYTE" : "JAVA_" + type.name() + "_UNALIGNED")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw tooOld(e);
        }
    }

    static void copy(Object segment, Object layout, long offset, Object array, int at, int count) {
        Class<?>[] parameters = {SEGMENT, requireType("ValueLayout"), long.class, Object.class, int.class, int.class};
        call("copy", null, parameters, segment, layout, offset, array, at, count);
    }

    private static Object call(String name, @Nullable Object segment, Class<?>[] parameters, Object... arguments) {
        try {
            Object result =
                    requireType("MemorySegment").getMethod(name, parameters).invoke(segment, arguments);
            return result == null ? name : result;
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw tooOld(e);
        }
    }

    private static IllegalArgumentException tooOld(@Nullable Throwable cause) {
        return new IllegalArgumentException("A MemorySegment needs JDK 21 or later; pass its asByteBuffer()", cause);
    }

    private static Class<?> requireType(String name) {
        Class<?> type = type(name);
        if (type == null) {
            throw tooOld(null);
        }
        return type;
    }

    private static @Nullable Class<?> type(String name) {
        return Class.forName(Object.class.getModule(), "java.lang.foreign." + name);
    }
}

package dev.heddle.runtime.spi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * JDK 17 remembers the last record whose {@code equals}, {@code hashCode} or {@code toString} it linked, and so keeps
 * that record's class loader alive.
 */
final class RecordLinkage {
    private RecordLinkage() {}

    /** Has it remember one of its own classes instead, if Heddle's loader may be discarded. */
    static void forget() {
        if (Runtime.version().feature() > 17
                || RecordLinkage.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
            return;
        }
        try {
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(
                        MethodHandles.publicLookup(),
                        method,
                        MethodHandle.class,
                        String.class,
                        "text",
                        MethodHandles.identity(String.class));
            }
        } catch (Throwable e) {
            throw new LinkageError("Cannot link the methods of a record", e);
        }
    }
}

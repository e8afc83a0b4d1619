package dev.heddle.runtime.driver.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Takes over from JavaCPP's deallocator thread, which would keep a discarded class loader alive for ever. The program may
 * use JavaCPP too, so its pointers are still freed after each collection.
 */
final class Deallocations implements Runnable {
    /** Nothing else refers to it strongly, so it goes with the class loader, and the cleaner's thread with it. */
    private static @Nullable Deallocations installed;

    private final Cleaner cleaner = Cleaner.create();
    private final Runnable weakly = weakly(this);

    private Deallocations() {}

    /** Leaves JavaCPP alone where its loader is not discarded along with this one. */
    static synchronized void takeOver() {
        ClassLoader loader = Pointer.class.getClassLoader();
        if (installed == null
                && loader != ClassLoader.getSystemClassLoader()
                && loader == Deallocations.class.getClassLoader()) {
            installed = new Deallocations();
            installed.run();
            Pointer.interruptDeallocatorThread();
        }
    }

    @Override
    public void run() {
        cleaner.register(new Object(), weakly);
        Pointer.deallocateReferences();
    }

    /** Made of the JDK's classes alone, since any other would hold its loader. The cleaner ignores its failure at the end. */
    private static Runnable weakly(Runnable action) {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        try {
            MethodHandles.Lookup jdk = MethodHandles.publicLookup();
            MethodHandle get = jdk.findVirtual(Reference.class, "get", MethodType.methodType(Object.class))
                    .bindTo(new WeakReference<>(action))
                    .asType(MethodType.methodType(Runnable.class));
            MethodHandle run = jdk.findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            // The proxy's class would be defined in that loader.
            thread.setContextClassLoader(null);
            return MethodHandleProxies.asInterfaceInstance(Runnable.class, MethodHandles.filterReturnValue(get, run));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        } finally {
            thread.setContextClassLoader(context);
        }
    }
}

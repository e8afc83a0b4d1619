package org.jetbrains.jps.javac;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import javax.annotation.processing.ProcessingEnvironment;
import org.jspecify.annotations.Nullable;

/** A test double of the class by which IntelliJ IDEA wraps and unwraps javac's environment. */
public final class APIWrappers {
    private record Handler(Object wrapped) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws ReflectiveOperationException {
            return method.invoke(wrapped, arguments);
        }
    }

    private APIWrappers() {}

    public static ProcessingEnvironment wrap(ProcessingEnvironment environment) {
        return (ProcessingEnvironment) Proxy.newProxyInstance(
                APIWrappers.class.getClassLoader(),
                new Class<?>[] {ProcessingEnvironment.class},
                new Handler(environment));
    }

    public static <T> @Nullable T unwrap(Class<? extends T> type, T wrapper) {
        return Proxy.isProxyClass(wrapper.getClass()) && Proxy.getInvocationHandler(wrapper) instanceof Handler handler
                ? type.cast(handler.wrapped())
                : null;
    }
}

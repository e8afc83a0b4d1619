package dev.heddle.it.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;

/** {@link JdkMethodsTest} and {@link AccuracyTest} leave no overload out. The GPU kit has no ArchUnit, so this is apart. */
class JdkCoverageTest {
    @Test
    @EnabledOnJre(
            value = JRE.JAVA_17,
            disabledReason = "the kernels are compiled for Java 17, and later versions add methods")
    void theKernelsCallEveryNumericMethod() {
        List<Method> called = new ClassFileImporter()
                .importClasses(ExactMethods.class, Transcendentals.class).stream()
                        .flatMap(owner -> owner.getMethodCallsFromSelf().stream())
                        .flatMap(call -> call.getTarget().resolveMember().stream())
                        .map(target -> target.reflect())
                        .toList();
        List<Method> numeric = Stream.of(
                        Math.class, Integer.class, Long.class, Float.class, Double.class, Byte.class, Short.class)
                .flatMap(owner -> Stream.of(owner.getMethods()))
                .filter(method -> Modifier.isStatic(method.getModifiers())
                        && method.getReturnType().isPrimitive()
                        && method.getParameterCount() > 0
                        && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive))
                .toList();
        assertThat(called).containsAll(numeric);
        assertThat(numeric).hasSize(ExactMethods.WHOLE_COUNT + ExactMethods.REAL_COUNT + Transcendentals.NAMES.size());
    }
}

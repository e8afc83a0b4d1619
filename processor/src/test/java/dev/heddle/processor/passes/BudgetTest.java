package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unrolling never makes a kernel huge, and loops that it leaves keep their meaning. */
class BudgetTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "float s = 0; for (int k = 0; k < 1000; k++) s += u[x] * k; return s;",
                "float s = u[x]; for (int k = 0; k < 100; k++) { if (s > 50) break; s = s * s + 1; } return s;",
                "float s = 0; for (int k = 0; k < (n & 7); k++) for (int d = 0; d < 3; d++) s += u[x + d]; return s;"
            })
    void oneLoopStaysRolled(String body) {
        List<Stmt> statements = Source.row(body).general().body().statements();
        assertThat(Walk.all(Stmt.Loop.class, statements)).hasSize(1);
        assertThat(Walk.size(statements)).isLessThan(30);
    }

    @Test
    void fortyNestedLoopsStaySmall() {
        String loops = IntStream.range(0, 40)
                .mapToObj(k -> "for (int k" + k + " = 0; k" + k + " < 3; k" + k + "++) ")
                .collect(Collectors.joining());
        KernelForms forms = Passes.run(Source.lower(
                "@Stencil static float k(float[] u, @Index int x) { float s = u[x];" + loops + "s *= s; return s; }"));
        assertThat(Walk.size(forms.general().body().statements())).isLessThan(2500);
    }

    @Test
    void aLoopThatNeverEndsIsKept() {
        KernelForms forms =
                Passes.run(Source.lower("@Stencil static int k(int[] a, @Index int x) { while (true) {} }"));
        assertThat(Walk.all(Stmt.Loop.class, forms.interior().statements())).hasSize(1);
    }
}

package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A check goes if it can be proven to pass, and only then. */
class ChecksTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "float s = 0; for (int k = 0; k < u.length; k++) s += u[k]; return s;",
                "float s = 0; for (int k = u.length - 1; k >= 0; k--) s += u[k]; return s;",
                "float s = 0; for (int k = 1; k < u.length - 1; k++) s += u[k - 1] + u[k + 1] + u[u.length - 1 - k]; return s;",
                "float s = 0; for (int i = 0; i < u.length; i++) for (int j = i + 1; j < u.length; j++) s += u[i] * u[j]; return s;",
                "float s = 0; for (float v : u) s += v; return s;",
                "if (n < 0 || n >= u.length) return 0; return u[n];",
                "float[] t = {1, 2, 3, 4}; t[x & 3] = 5; return t[n >>> 30] + t[Math.max(0, Math.min(n, 3))] + t[(n & 255) % 4] + t[Math.floorMod(n, 4)];",
                "return x / (n | 1) + x % ((n & 7) + 1) + (n != 0 ? 5 / n : 0) + (n > 0 ? 5L % n : 0);"
            })
    void isProvenAway(String body) {
        assertThat(failures(Source.row(body).general().body())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "float s = 0; for (int k = 0; k <= u.length; k++) s += u[k]; return s;",
                "float s = 0; for (int k = 0; k < u.length; k += 2) s += u[k]; return s;",
                "float s = 0; for (int k = 0; k < u.length; k++) { if (n == 3) k--; s += u[k]; if (k < 2) break; } return s;",
                "float s = 0; for (int k = 0; k < n; k++) s += u[k]; return s;",
                "if (n < 0 || n + 1 > u.length) return 0; return u[n];",
                "float[] t = {1, 2, 3}; return t[Math.abs(n) % 3];",
                "float[] t = {1, 2, 3}; return t[n & 3];",
                "float unused = u[n]; return 0;",
                "int unused = x / n; return 0;",
                "return 0 * (x % n);",
                "float[] t = new float[2]; t[2] = 1; return 0;",
                "int zero = 0; return n > 0 ? 1 / zero : 0;"
            })
    void stays(String body) {
        KernelForms forms = Source.row(body);
        assertThat(failures(forms.general().body())).isNotEmpty();
        assertThat(failures(forms.interior())).isNotEmpty();
        assertThat(forms.failures()).containsAll(failures(forms.interior()));
    }

    private static List<Failure> failures(Body body) {
        return Walk.all(Stmt.class, body.statements()).stream()
                .map(Stmt::failure)
                .filter(Objects::nonNull)
                .toList();
    }
}

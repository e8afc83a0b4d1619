package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.tools.IrPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Typical stencils end as straight lines of single operations on taps, which is what every fast schedule needs. */
class InteriorTest {
    @Test
    void heatIsItsSevenOperations() {
        KernelForms forms = Source.optimise("""
                @Stencil static float k(float[][] u, float a, @Index int y, @Index int x) {
                    return u[y][x] + a * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
                }""");
        assertThat(operations(forms)).hasSize(7);
        assertThat(forms.taps()).hasSize(5);
        assertThat(Walk.all(Stmt.Read.class, forms.general().body().statements()))
                .hasSize(5);
    }

    @Test
    void lifeWithLoopsAndEarlyReturns() {
        KernelForms forms = Source.optimise("""
                @Stencil static byte k(@Boundary(Edge.CLAMP) byte[][] b, @Index int y, @Index int x) {
                    int n = 0;
                    for (int dy = -1; dy <= 1; dy++) for (int dx = -1; dx <= 1; dx++) {
                        if (dy == 0 && dx == 0) continue;
                        if (b[y + dy][x + dx] != 0) n++;
                    }
                    if (n == 3) return 1;
                    if (b[y][x] != 0) { if (n == 2) return 1; }
                    return 0;
                }""");
        assertThat(operations(forms)).hasSizeLessThan(45);
        assertThat(forms.taps()).hasSize(9);
    }

    @Test
    void aWeightedCubeOf125Points() {
        KernelForms forms = Source.optimise("""
                static final int R = 2;
                static final float[] W = {0.1f, 0.2f, 0.4f, 0.21f, 0.11f};
                @Stencil static float k(float[][][] u, @Index int z, @Index int y, @Index int x) {
                    float s = 0;
                    for (int i = -R; i <= R; i++) for (int j = -R; j <= R; j++) for (int k = 0; k < W.length; k++)
                        s += W[i + R] * W[j + R] * W[k] * u[z + i][y + j][x - R + k];
                    return s;
                }""");
        assertThat(operations(forms)).hasSize(250);
        assertThat(forms.taps()).hasSize(125);
        assertThat(Walk.size(forms.general().body().statements())).isEqualTo(250 + 125 + 12);
    }

    @Test
    void aMedianBySortingALocalArray() {
        KernelForms forms = Source.optimise("""
                @Stencil static float k(float[][] u, @Index int y, @Index int x) {
                    float[] w = new float[9];
                    int n = 0;
                    for (int dy = -1; dy <= 1; dy++) { float[] row = u[y + dy]; for (int dx = -1; dx <= 1; dx++) w[n++] = row[x + dx]; }
                    for (int i = 0; i < 9; i++) for (int j = i + 1; j < 9; j++)
                        if (w[j] < w[i]) { float t = w[i]; w[i] = w[j]; w[j] = t; }
                    return w[4];
                }""");
        assertThat(operations(forms)).hasSizeLessThanOrEqualTo(3 * 36);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "float s = -0f; int d = 1; while (d >= -1) { s += u[x + d]; d -= 2; } return s;",
                "float s = -0f; int d = -1; do { s += u[d + x]; } while ((d += 2) < 2); return s;",
                "float s = -0f; for (int d : new int[] {-1, 1}) s += u[x - d]; return s;",
                "float s = -0f; for (int d = -1; ; d++) { if (d == 0) continue; s += u[x + d]; if (d > 0) return s; }",
                "return (x > 0 ? u[x - 1] : 0) + (x + 1 < u.length ? u[x + 1] : 0);",
                "if (x == 0 || x == u.length - 1) return 0; return u[x - 1] + u[x + 1];",
                "return u[Math.max(x - 1, 0)] + u[Math.min(x + 1, u.length - 1)];",
                "int l = x - 1, r = x + 1; if (l < 0) l = u.length - 1; if (r >= u.length) r = 0; return u[l] + u[r];",
                "return u[x == 0 ? x : x - 1] + u[x < u.length - 1 ? x + 1 : x];",
                "return u[Math.floorMod(x - 1, u.length)] + u[(x + 1) % u.length];"
            })
    void everySpellingOfTwoNeighboursIsOneAddition(String body) {
        List<Expr> operations = operations(Source.row(body));
        assertThat(operations).hasSize(1);
        assertThat(operations.get(0).operands())
                .extracting(operand -> ((Tap) operand).subscripts().get(0).offset())
                .containsExactlyInAnyOrder(-1, 1);
    }

    @Test
    void aGuardOnAScalarBecomesASelect() {
        assertThat(operations(Source.row("if (x >= n) return 0; return u[x + 1];")))
                .hasSize(2);
    }

    @Test
    void aClampThatCannotBeProvenIdleDoesNotShrinkTheInterior() {
        assertThat(Source.row("return u[Math.min(x + 1, n)];").taps()).isEmpty();
        assertThat(Source.row("return u[x % u.length];").taps()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return n == 0 ? 0 : x / n;",
                "return n >= 0 && n < u.length ? u[n] : 0;",
                "return n > 0 ? (float) Math.exp(x) : 0;"
            })
    void whatNeedsItsGuardKeepsIt(String body) {
        assertThat(Walk.all(Stmt.If.class, Source.row(body).interior().statements()))
                .hasSize(1);
    }

    @Test
    void roundingFunctionsOfFloatsStayInFloats() {
        KernelForms forms = Source.row(
                "return (float) Math.sqrt(u[x]) + (int) Math.floor(u[x]) + (float) (0.25 * u[x]) + (float) Math.pow(u[x], 2);");
        assertThat(operations(forms)).extracting(Expr::type).doesNotContain(Type.DOUBLE);
        assertThat(operations(Source.row("return (float) (0.1 * u[x]);")))
                .extracting(Expr::type)
                .contains(Type.DOUBLE);
    }

    @Test
    void onlyFastMathFusesAndNarrowsTranscendentals() {
        String kernel =
                "@Stencil static float k(float[] u, @Index int x) { return (float) Math.exp(u[x]) - u[x + 1] * 3; }";
        assertThat(operations(Passes.run(Source.lower("@FastMath " + kernel))))
                .extracting(operation -> ((Expr.Call) operation).function() + " " + operation.type())
                .containsExactly("EXP FLOAT", "FMA FLOAT");
        assertThat(operations(Source.optimise(kernel)))
                .filteredOn(Expr.Call.class::isInstance)
                .extracting(Expr::type)
                .containsExactly(Type.DOUBLE);
    }

    /** Asserts that the interior is flat and in normal form. */
    private static List<Expr> operations(KernelForms forms) {
        List<Stmt> statements = forms.interior().statements();
        assertThat(statements)
                .as(() -> IrPrinter.print(forms.general().withBody(forms.interior())))
                .allMatch(statement -> statement instanceof Stmt.Line
                        || (statement instanceof Stmt.Let let
                                && !let.target().isMutable()
                                && let.value().operands().stream()
                                        .allMatch(operand -> operand.operands().isEmpty())));
        return Walk.all(Stmt.Let.class, statements).stream()
                .map(Stmt.Let::value)
                .toList();
    }
}

package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.passes.analysis.Accesses;
import dev.heddle.processor.passes.analysis.Extents;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AnalysesTest {
    @Test
    void extentsFollowIndicesIntoHelpers() {
        List<Extents> extents = Extents.of(Source.lower("""
                static float at(float[][] m, int row, int column) { return m[row][column]; }
                @Stencil static float k(float[] far, float[][] a, float[][] b, int n, @Index int y, @Index int x, @Index int unused) {
                    int moved = x;
                    moved += n;
                    return far[2 * x] + far[n - y] + at(a, y, x) + a[y][moved] + at(b, x, y) + far[unused / 2];
                }"""));
        assertThat(extents)
                .containsExactly(
                        new Extents(
                                List.of(new Dimension(1, 0), new Dimension(2, 1)), Optional.of(new Dimension(1, 0))),
                        new Extents(List.of(new Dimension(2, 0)), Optional.of(new Dimension(1, 1))),
                        new Extents(List.of(), Optional.empty()));
    }

    @Test
    void accessesTellOwnCellsFromNeighboursAndGathers() {
        KernelForms forms = Source.optimise("""
                @Stencil static float k(float[] shape, float[][] own, float[][] near, float[] row, float[][] turned, float[][] far, float[][] idle,
                        @Index int y, @Index int x) {
                    float unused = idle[y + 1][x];
                    return shape.length + own[y][x] + near[y][x] + near[y][x - 1] + row[x] + turned[x][y] + (x > 9 ? far[y][x + 65] : 0);
                }""");
        assertThat(Accesses.of(forms))
                .containsExactly(
                        Access.NONE,
                        Access.OWN_CELL,
                        Access.TAPS,
                        Access.TAPS,
                        Access.ANYWHERE,
                        Access.ANYWHERE,
                        Access.TAPS);
    }
}

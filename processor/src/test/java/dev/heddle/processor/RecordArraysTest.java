package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.processor.support.Project;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordArraysTest {
    @TempDir
    Path directory;

    @Test
    void aGridOfRecordsIsOfferedWhereItCannotClash() throws Exception {
        Project project = new Project(directory).source("K", """
                class K {
                    record Two(int a, int b) {}
                    record One(int a) {}
                    private record Secret(int a, int b) {}

                    @Stencil static Two pick(Two[] table, @Index int y, @Index int x) { return table[x]; }
                    @Stencil static One single(@Index int i) { return new One(i); }
                    @Stencil static Secret secret(@Index int i) { return new Secret(i, i); }
                    @Reduce(Op.SUM) static Two sum(int[] u, @Index int i) { return new Two(i, i); }
                    @Reduce(Op.SUM) static Two sum(int[] u, int[] v, @Index int i) { return new Two(i, i); }
                }
                """).build();

        try (URLClassLoader loader = project.loader()) {
            assertThat(List.of(loader.loadClass("KKernels").getDeclaredMethods()))
                    .map(Method::toGenericString)
                    .map(method -> method.replaceAll("public |[\\w.]+[.$]", ""))
                    .filteredOn(method -> method.contains("Into(") || method.contains("pick("))
                    .containsExactlyInAnyOrder(
                            "Grid<Two[][]> pick(Grid<Two[]>)",
                            "void pickInto(Grid<Two[][]>,Grid<Two[]>)",
                            "void singleInto(Grid<int[]>)",
                            "void secretInto(Grid<int[]>,Grid<int[]>)",
                            "void sumInto(Grid<Two[]>,Grid<int[]>)",
                            "void sumInto(Grid<int[]>,Grid<int[]>,Grid<int[]>)",
                            "void sumInto(Grid<int[]>,Grid<int[]>,Grid<int[]>,Grid<int[]>)");
        }
    }

    /** Every schedule works from these, so it cannot tell the two kernels apart. */
    @Test
    void recordsAreReadAsSeparateArraysWouldBe() throws IOException {
        Project project = new Project(directory).source("K", """
                class K {
                    record W(float h, float u, float v) {}

                    @Stencil static float whole(W[][] q, @Index int y, @Index int x) {
                        W below = q[y + 1][x];
                        return below.v() + q[y][x - 1].u() + q[y][x].h() + q[y][Math.min(x + 2, q[0].length - 1)].v();
                    }

                    @Stencil static float apart(float[][] h, float[][] u, float[][] v, @Index int y, @Index int x) {
                        return v[y + 1][x] + u[y][x - 1] + h[y][x] + v[y][Math.min(x + 2, v[0].length - 1)];
                    }
                }
                """).build();

        KernelDescriptor whole = descriptor(project, "whole");
        KernelDescriptor apart = descriptor(project, "apart");
        assertThat(whole.taps()).hasSize(4).containsExactlyInAnyOrderElementsOf(apart.taps());
        assertThat(whole.arrays()).map(KernelDescriptor.Array::name).containsExactly("q.h", "q.u", "q.v");
        assertThat(whole.arrays())
                .map(KernelDescriptor.Array::access)
                .isEqualTo(apart.arrays().stream()
                        .map(KernelDescriptor.Array::access)
                        .toList());
    }

    @Test
    void aKernelIsStaleOnceItsCellsChange() throws Exception {
        Project project = new Project(directory)
                .options("-Xlint:-processing")
                .source("W", "record W(int a, int b) {}")
                .source("K", """
                        class K {
                            @Reduce(Op.SUM) static int k(W[] q, @Index int i) { return q[i].a(); }
                            static Object run(Device device) { return KKernels.on(device).k(device.copyOf(new W[] {new W(1, 2)})); }
                        }
                        """)
                .build();
        assertThat(project.run("K")).isEqualTo(1);

        project.source("W", "record W(int b, int a) {}").build("W");
        assertThatIllegalStateException()
                .isThrownBy(() -> project.run("K"))
                .withMessageContainingAll("stale", "W.java");
    }

    private static KernelDescriptor descriptor(Project project, String kernel) throws IOException {
        return DescriptorReader.read(Files.readString(
                project.classes().resolve(Format.resource("K/" + kernel + "-0", Format.DESCRIPTOR_SUFFIX))));
    }
}

package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.processor.support.Programs;
import dev.heddle.processor.support.Project;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void hasTheMethodsOfEveryKind() throws Exception {
        Project project = new Project(directory)
                .source("demo/Kinds", Programs.text("Kinds"))
                .build();

        try (URLClassLoader loader = project.loader()) {
            Class<?> launcher = loader.loadClass("demo.KindsKernels");
            assertThat(Modifier.isPublic(launcher.getModifiers())).isTrue();
            assertThat(List.of(launcher.getDeclaredMethods()))
                    .map(Method::toGenericString)
                    .map(method -> method.replaceAll("public |[\\w.]+[.$]", ""))
                    .containsExactlyInAnyOrder(
                            "static KindsKernels on(Device)",
                            "KindsKernels within(Region)",
                            "WaveResult wave(Grid<int[]>,Gain,Grid<long[]>,int)",
                            "void waveInto(Grid<long[]>,Grid<int[]>,Grid<int[]>,Gain,Grid<long[]>,int)",
                            "void waveSteps(int,Grid<int[]>,Gain,Grid<long[]>,int)",
                            "void waveInto(Grid<Wave[]>,Grid<int[]>,Gain,Grid<long[]>,int)",
                            "void bestInto(Grid<Best[]>,Grid<float[][]>)",
                            "void columnBestInto(Grid<Best[]>,Grid<float[][]>)",
                            "void leastInto(Grid<Narrow[]>,Grid<int[]>)",
                            "void placeInto(Grid<Cell[]>,Grid<int[]>)",
                            "Best best(Grid<float[][]>)",
                            "void bestInto(Grid<float[]>,Grid<int[]>,Grid<int[]>,Grid<float[][]>)",
                            "ColumnBestResult columnBest(Grid<float[][]>)",
                            "void columnBestInto(Grid<float[]>,Grid<int[]>,Grid<int[]>,Grid<float[][]>)",
                            "Narrow least(Grid<int[]>)",
                            "void leastInto(Grid<byte[]>,Grid<char[]>,Grid<double[]>,Grid<int[]>)",
                            "Grid<float[][]> before(Grid<float[][]>)",
                            "void beforeInto(Grid<float[][]>,Grid<float[][]>)",
                            "Grid<long[]> count(int,Grid<int[]>)",
                            "void countInto(Grid<long[]>,Grid<int[]>)",
                            "Grid<short[]> highest(int,Grid<int[]>)",
                            "void highestInto(Grid<short[]>,Grid<int[]>)",
                            "PlaceResult place(int,Grid<int[]>)",
                            "void placeInto(Grid<int[]>,Grid<int[]>,Grid<int[]>)");
        }
        assertThat(Files.readString(project.generated().resolve("demo/KindsKernels.java")))
                .contains("bestInto(@Nullable Grid<float[]> outValue", "countInto(Grid<long[]> out,");
        assertThat(project.run("demo.Kinds")).isEqualTo("""
                [42, 47, 49] [19, 15, 17]
                Best[value=9.0, at=Cell[y=1, x=0]]
                [9.0, 5.0] [1, 0]
                127 65535 Infinity
                [[0.0, 0.0], [1.0, 5.0]]
                [1, 0, 2]
                [1, -32768, 2]
                [0, 1, 0, 0] [0, -1, 0, 0]""");
    }

    @Test
    void copesWithAnyNames() throws Exception {
        Project project = new Project(directory)
                .verbatim("Kernel", "record Kernel(int region) {}")
                .verbatim("Odd", Programs.text("Odd").replace("\n", "\r\n"))
                .build();

        assertThat(project.run("Odd")).isEqualTo(true);
        assertThat(Files.readString(project.generated().resolve("Odd_In$nerKernels.java")))
                .matches("\\p{ASCII}*");
    }

    @Test
    void carriesTheJavadocOverAsText() throws Exception {
        Project project = new Project(directory)
                .options("-Xdoclint:all,-missing")
                .source("K", """
                import java.util.List;
                class K {
                    /**
                     * Costs $5, like {@link List} and {@link #k}; see C:\\\\users and \\u005cu002a/ or \\é.
                     *
                     * @param u the cells
                     * @param i the position
                     * @return one cell
                     */
                    @Stencil static int k(int[] u, @Index int i) { return u[i]; }
                }
                """)
                .build();

        assertThat(Files.readString(project.generated().resolve("KKernels.java")))
                .contains("Costs $5, like {@code List} and {@code k};", "@param u the cells")
                .doesNotContain("the position", "one cell");
    }

    @Test
    void failuresNameTheKernelAndTheHelpersLine() {
        Project project = new Project(directory)
                .source("K", """
                        class K {
                            @Stencil static int k(@Index int i) { return Helper.share(i); }
                            static Object run(Device device) { return KKernels.on(device).within(Region.of(3)).k().toArray(); }
                        }
                        """)
                .source(
                        "Helper",
                        "class Helper {\r\n static int share(int n) {\r\n return 1 +\r\n 12 / (n - 2);\r\n } }")
                .build();

        assertThatThrownBy(() -> project.run("K"))
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContainingAll("K.k", "Helper.java:4");
    }
}

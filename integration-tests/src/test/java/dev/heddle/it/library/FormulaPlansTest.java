package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.SlowPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the compiler makes of the library, which its results cannot show. */
class FormulaPlansTest {
    @ParameterizedTest
    @CsvSource({"doubles, MASKED", "floats, MASKED", "straight, VECTOR", "draws, VECTOR"})
    void everyFunctionRunsInVectors(String kernel, CpuModule.Schedule schedule) throws IOException {
        CpuModule module =
                DescriptorReader.read(file(kernel, Format.DESCRIPTOR_SUFFIX)).cpu();
        assertThat(module.entries()).extracting(CpuModule.Entry::schedule).contains(schedule);
        assertThat(KernelFacts.read(file(kernel, KernelFacts.SUFFIX)).slowPaths())
                .noneMatch(path -> path.calls() == SlowPath.Calls.NATIVE);
    }

    @Test
    void floatsNeedNoDoubles() throws IOException {
        assertThat(file("floats", ".cl")).doesNotContain("double");
        assertThat(file("doubles", ".cl")).contains("double");
    }

    private static String file(String kernel, String suffix) throws IOException {
        String name = "/" + Format.resource(Formulas.class.getName() + "/" + kernel + "-0", suffix);
        try (InputStream in = Formulas.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

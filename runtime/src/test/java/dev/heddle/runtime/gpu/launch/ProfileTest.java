package dev.heddle.runtime.gpu.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.format.ElementType;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sm_90                        | sm_90
            sm_70                        | sm_75
            sm_87                        | sm_86
            sm_103                       | sm_100
            sm_140                       | sm_120
            gfx942:sramecc+:xnack-       | gfx942
            gfx908                       | gfx90a
            gfx950                       | gfx942
            gfx1030                      | gfx1100
            gfx1201                      | gfx1100
            Advanced Micro Devices, Inc. | gfx1100
            NVIDIA Corporation           | sm_86
            Intel(R) Corporation         | sm_86
            """)
    void aGpuGetsItsVendorsNearest(String architecture, String expected) {
        assertThat(profile(architecture, true).describe(ElementType.FLOAT))
                .contains("profile " + expected + " for float", "derived", "not measured");
    }

    @Test
    void aProcessorUnderOpenClIsNoGpuWhoeverMadeIt() {
        assertThat(profile("AuthenticAMD", false).describe(ElementType.INT)).contains("opencl-cpu for int");
    }

    @Test
    void doublesCostMoreOnlyWhereTheyHaveFewLanes() {
        assertThat(cycles("sm_89", ElementType.DOUBLE)).isGreaterThan(10 * cycles("sm_89", ElementType.FLOAT));
        assertThat(cycles("sm_90", ElementType.DOUBLE)).isEqualTo(cycles("sm_90", ElementType.FLOAT));
    }

    private static double cycles(String architecture, ElementType type) {
        return new Estimates(100, profile(architecture, true), type).evenly(1e12, 1e9);
    }

    private static Profile profile(String architecture, boolean gpu) {
        DeviceProperties.Limits limits = new DeviceProperties.Limits(1, Dim3.of(1), Dim3.of(1), 1, 1, 1, 1, 1);
        return Profile.of(new DeviceProperties("any", architecture, gpu, 32, 100, 1, 1, false, limits, Set.of()));
    }
}

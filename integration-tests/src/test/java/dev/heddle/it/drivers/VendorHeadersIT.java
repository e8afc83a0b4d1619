package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Has g++ compare what is declared by hand with the vendors' headers: the HIP binding, and both doubles. JavaCPP
 * generates its CUDA and OpenCL bindings from the headers.
 */
@Execution(ExecutionMode.CONCURRENT)
class VendorHeadersIT {
    private static final Path DOUBLES = ChildProcess.ROOT.resolve("integration-tests/src/test/cpp");

    /** A function's shape is its result and parameters, each reduced to the binding's name for such a type. */
    private static final String HIP_PRELUDE = """
            #include <hip/hip_runtime_api.h>
            #include <hip/hiprtc.h>
            #include <type_traits>
            enum CType { OTHER, UNSIGNED_CHAR, UNSIGNED_SHORT, INT, UNSIGNED_INT, SIZE, POINTER };
            template <class T> constexpr CType kind =
                std::is_pointer_v<T> ? POINTER : std::is_enum_v<T> && sizeof(T) == sizeof(int) ? INT : OTHER;
            template <> constexpr CType kind<unsigned char> = UNSIGNED_CHAR;
            template <> constexpr CType kind<unsigned short> = UNSIGNED_SHORT;
            template <> constexpr CType kind<int> = INT;
            template <> constexpr CType kind<unsigned> = UNSIGNED_INT;
            template <> constexpr CType kind<size_t> = SIZE;
            template <CType... Kinds> struct Shape {};
            template <class R, class... P> Shape<kind<R>, kind<P>...> shape(R (*)(P...));
            // These two have templates beside them, for C++.
            constexpr auto hipMalloc_ = static_cast<hipError_t (*)(void**, size_t)>(hipMalloc);
            constexpr auto hipHostMalloc_ = static_cast<hipError_t (*)(void**, size_t, unsigned)>(hipHostMalloc);
            #define hipMalloc hipMalloc_
            #define hipHostMalloc hipHostMalloc_
            """;

    @TempDir
    private Path directory;

    @Test
    void theHipBindingAgrees() throws IOException, ReflectiveOperationException {
        List<String> checks = new ArrayList<>();
        for (Object function : hip("HipFunction").getEnumConstants()) {
            String parameters = member(function, "parameters").toString().replaceAll("[\\[\\]]", "");
            checks.add(signature(function.toString(), member(function, "result") + ", " + parameters));
        }
        for (Field constant : hip("HipConstants").getDeclaredFields()) {
            constant.setAccessible(true);
            checks.add(equal(constant.getName(), constant.get(null)));
        }
        for (Object property : hip("HipProperty").getEnumConstants()) {
            checks.add(equal("offsetof(hipDeviceProp_t, " + property + ")", member(property, "offset")));
        }
        for (Object field : hip("HipNodeField").getEnumConstants()) {
            checks.add(equal("offsetof(hipKernelNodeParams, " + field + ")", member(field, "offset")));
            checks.add(equal("sizeof(hipKernelNodeParams)", member(field, "STRUCT_BYTES")));
        }
        assertThat(checks).hasSizeGreaterThan(55);
        runHip(checks).success();
    }

    @Test
    void aWrongSignatureOrConstantIsNoticed() throws IOException {
        assertThat(runHip(List.of(signature("hipFree", "INT, INT"))).failure())
                .contains("static assertion failed: hipFree differs");
        assertThat(runHip(List.of(equal("hipErrorNoDevice", 101))).failure()).contains("hipErrorNoDevice is not 101");
    }

    @Test
    void theCudaDoubleAgrees() throws IOException {
        String include = "-I" + cudaHeaders();
        checkDouble("cuda", "#include <cuda.h>\n", List.of("CUDA_MEMCPY3D", "CUDA_KERNEL_NODE_PARAMS"), include);
    }

    @Test
    void theHipDoubleAgrees() throws IOException {
        checkDouble("hip", HIP_PRELUDE, List.of("hipDeviceProp_t", "hipKernelNodeParams"), hipHeaders());
    }

    /** A definition that differs from the header's declaration does not compile, and the values are compared. */
    private void checkDouble(String vendor, String prelude, List<String> structs, String option) throws IOException {
        String api = Files.readString(DOUBLES.resolve(vendor + "/api.h"));
        List<String> checks = new ArrayList<>();
        Pattern.compile("(\\w+) = (\\d+)")
                .matcher(api)
                .results()
                .forEach(found -> checks.add(equal(found.group(1), found.group(2))));
        assertThat(checks).hasSizeGreaterThan(20);
        StringBuilder declarations = new StringBuilder(prelude);
        for (String struct : structs) {
            int start = api.indexOf("struct " + struct + " {");
            String fields = api.substring(start, api.indexOf("};", start));
            String own = "Own" + struct;
            Pattern.compile("(\\w+)(\\[\\d+])?[,;]")
                    .matcher(fields)
                    .results()
                    .map(found -> found.group(1))
                    .filter(field -> !field.startsWith("unused"))
                    .forEach(field -> checks.add(
                            equal("offsetof(" + struct + ", " + field + ")", "offsetof(" + own + ", " + field + ")")));
            checks.add(equal("sizeof(" + struct + ")", "sizeof(" + own + ")"));
            declarations.append(fields.replace(struct, own)).append("};\n");
        }
        run(declarations.toString(), checks, option).success();

        String all;
        try (Stream<Path> files = Files.list(DOUBLES.resolve(vendor))) {
            all = files.filter(file -> file.toString().endsWith(".cpp"))
                    .map(file -> "#include \"" + file + "\"\n")
                    .collect(Collectors.joining());
        }
        Path unit = Files.writeString(directory.resolve("double.cpp"), all);
        compiler(option)
                .with("-DHEDDLE_VENDOR_HEADERS", "-Werror", "-Wmissing-declarations", "-fsyntax-only", unit)
                .run()
                .success();
    }

    private ChildProcess.Ending runHip(List<String> checks) throws IOException {
        return run(HIP_PRELUDE, checks, hipHeaders());
    }

    private ChildProcess.Ending run(String prelude, List<String> checks, String option) throws IOException {
        String main = "#include <cstddef>\n#include <cstdio>\nint main() {\n" + String.join("\n", checks) + "\n}\n";
        Path source = Files.writeString(directory.resolve("check.cpp"), prelude + main);
        Path program = directory.resolve("check");
        ChildProcess.Ending built = compiler(option).with(source, "-o", program).run();
        return built.status() == 0 ? ChildProcess.of(program).run() : built;
    }

    private static ChildProcess compiler(String option) {
        return ChildProcess.of(Tools.program("g++"), "-std=c++20", "-O1", option);
    }

    /** nvcc may be a wrapper, but it knows where its toolkit is. */
    private static String cudaHeaders() {
        String steps = ChildProcess.of(Tools.program("nvcc"), "--dryrun", "-c", "any.cu")
                .run()
                .success();
        return Pattern.compile("INCLUDES=\"-I([^\"]+)")
                .matcher(steps)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Debian's are of ROCm 5, whose layout of the device's properties the binding relies on. */
    private static String hipHeaders() {
        Tools.require(Files.exists(Path.of("/usr/include/hip/hiprtc.h")), "libamdhip64-dev");
        return "-D__HIP_PLATFORM_AMD__";
    }

    private static String signature(String function, String shape) {
        return "static_assert(std::is_same_v<decltype(shape(%1$s)), Shape<%2$s>>, \"%1$s differs\");"
                .formatted(function, shape);
    }

    private static String equal(String expression, Object value) {
        return "if (long(%1$s) != long(%2$s)) return std::puts(\"%1$s is not %2$s\"), 1;".formatted(expression, value);
    }

    private static Class<?> hip(String name) throws ClassNotFoundException {
        return Class.forName("dev.heddle.runtime.hip." + name);
    }

    private static Object member(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}

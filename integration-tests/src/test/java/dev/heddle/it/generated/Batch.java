package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cpus;
import dev.heddle.processor.HeddleProcessor;
import dev.heddle.runtime.Device;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Generated kernels that share one run of javac. {@code -Dheddle.test.keep=DIR} keeps what it reads and writes. */
record Batch(List<Program> programs) {
    /** How the kernels differ from their methods on these devices, shortest report first. */
    List<String> differences(List<String> deviceNames) throws IOException, ClassNotFoundException {
        String kept = System.getProperty("heddle.test.keep");
        if (kept != null) {
            Path directory = Files.createDirectories(Path.of(kept));
            compile(directory);
            return run(directory, deviceNames);
        }
        Path directory = Files.createTempDirectory("heddle-generated");
        try {
            compile(directory);
            return run(directory, deviceNames);
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    @Override
    public String toString() {
        return programs.stream().map(Program::seed).toList().toString();
    }

    private void compile(Path directory) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                directory.toString(),
                "-processor",
                HeddleProcessor.class.getName(),
                "-nowarn"));
        for (Program program : programs) {
            arguments.add(Files.writeString(directory.resolve(program.name() + ".java"), program.source())
                    .toString());
            if (program.needsTwin()) {
                arguments.add(Files.writeString(directory.resolve(program.oracleName() + ".java"), program.twinSource())
                        .toString());
            }
        }
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status)
                .withFailMessage(() -> messages.toString(StandardCharsets.UTF_8))
                .isZero();
    }

    private List<String> run(Path directory, List<String> deviceNames) throws IOException, ClassNotFoundException {
        List<Device> devices = deviceNames.stream().map(Device::open).toList();
        try (URLClassLoader loader =
                        new URLClassLoader(new URL[] {directory.toUri().toURL()}, Batch.class.getClassLoader());
                Cpus cpus = deviceNames.contains("cpu") ? Cpus.withEverySchedule() : new Cpus()) {
            List<Device> all =
                    Stream.concat(devices.stream(), cpus.all().stream()).toList();
            List<String> differences = new ArrayList<>();
            for (Program program : programs) {
                new Trial(program, loader).difference(all).ifPresent(differences::add);
            }
            differences.sort(Comparator.comparingInt(String::length));
            return differences;
        } finally {
            devices.forEach(Device::close);
        }
    }
}

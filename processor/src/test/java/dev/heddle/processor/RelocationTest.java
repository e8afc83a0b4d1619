package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Project;
import dev.heddle.runtime.Device;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A relocated library leaves its resources under their old names. */
class RelocationTest {
    @TempDir
    Path directory;

    @Test
    void aLauncherTakesItsOwnKernelsThoughAnotherVersionsComeFirst() throws Exception {
        Path relocated = Files.createDirectory(directory.resolve("relocated"));
        Files.move(version(1).resolve("META-INF"), relocated.resolve("META-INF"));
        URL[] path = {relocated.toUri().toURL(), version(2).toUri().toURL()};

        try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader());
                Device device = Device.open("cpu")) {
            assertThat(loader.loadClass("a.b.K").getMethod("run", Device.class).invoke(null, device))
                    .isEqualTo(6);
        }
    }

    private Path version(int number) {
        return new Project(directory.resolve("version" + number))
                .source("a/b/K", """
                        package a.b;
                        public class K {
                            private K() {}
                            @Reduce(Op.SUM) static int k(@Index int i) { return %s; }
                            public static int run(Device device) { return KKernels.on(device).within(Region.of(3)).k(); }
                        }
                        """.formatted(number))
                .build()
                .classes();
    }
}

package dev.heddle.toolchain;

import dev.heddle.runtime.format.Format;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run of the user's program with tuning on, whose results go to a file. */
public record TuningRun(String mainClass, Path file) {
    /** Within a project. Later runs find it on the class path. */
    public static final String USUAL_FILE = "src/main/resources/" + Format.TUNING;

    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    public static TuningRun of(@Nullable String mainClass, Path file) throws BuildFailure {
        if (mainClass == null) {
            throw new BuildFailure("Name the program to tune, as in -Dheddle.mainClass=demo.Main");
        } else if (file.endsWith("off")) {
            throw new BuildFailure("Tuning needs a file for its results, but heddle.tuning is 'off'");
        }
        return new TuningRun(mainClass, file);
    }

    /** In a build of several modules, tuning passes over those that cannot run the program. */
    public static boolean canRun(@Nullable String mainClass, Iterable<File> classPath) throws IOException {
        List<URL> places = new ArrayList<>();
        for (File place : classPath) {
            places.add(place.toURI().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(places.toArray(URL[]::new), null)) {
            return mainClass != null && loader.findResource(mainClass.replace('.', '/') + ".class") != null;
        }
    }

    /** An option that is null keeps the runtime's default. */
    public Map<String, String> systemProperties(
            @Nullable String device, @Nullable String seconds, @Nullable String totalSeconds) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "java.util.logging.SimpleFormatter.format", "[%4$s] %5$s%6$s%n",
                "heddle.tune", "true",
                "heddle.tuning", file.toString()));
        Optional.ofNullable(device).ifPresent(given -> properties.put("heddle.device", given));
        Optional.ofNullable(seconds).ifPresent(given -> properties.put("heddle.tune.seconds", given));
        Optional.ofNullable(totalSeconds).ifPresent(given -> properties.put("heddle.tune.totalSeconds", given));
        return properties;
    }

    /** Among the resources, the tuner's lock would be packaged. */
    public void removeLock() throws IOException {
        Files.deleteIfExists(Path.of(file + ".lock"));
    }

    public void conclude(int status, BuildLog log) throws BuildFailure {
        if (status != 0) {
            throw new BuildFailure(mainClass + " ended with status " + status
                    + (Files.exists(file) ? ". What was tuned until then is in " + file : ""));
        } else if (Files.exists(file)) {
            log.info("The results are in " + file);
        } else {
            log.warn(mainClass + " ended with nothing tuned");
        }
    }
}

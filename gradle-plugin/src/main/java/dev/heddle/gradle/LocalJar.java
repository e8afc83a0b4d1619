package dev.heddle.gradle;

import java.io.File;
import java.util.Optional;
import java.util.stream.Stream;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;
import org.jspecify.annotations.Nullable;

/**
 * Finds a jar in a repository on this machine, or else announces its download. Gradle would pass over the compilers that
 * Maven has fetched, as they come without their POMs. Only a value source may look into Gradle's cache without the
 * download then invalidating the configuration cache.
 */
public abstract class LocalJar implements ValueSource<File, LocalJar.Parameters> {
    /** Where the jar would be, and what to say if it is nowhere. */
    public interface Parameters extends ValueSourceParameters {
        Property<String> getFileName();

        /** The jar's directory in each repository. */
        ListProperty<File> getDirectories();

        /** Gradle's own, where the jar is in a directory named after its hash. */
        Property<File> getCache();

        Property<String> getNotice();
    }

    @Override
    public @Nullable File obtain() {
        Parameters jar = getParameters();
        Optional<File> local = find(jar.getDirectories().get().stream());
        Stream<File> hashes =
                Stream.ofNullable(jar.getCache().get().listFiles()).flatMap(Stream::of);
        if (local.isEmpty() && jar.getNotice().isPresent() && find(hashes).isEmpty()) {
            Logging.getLogger(LocalJar.class).lifecycle(jar.getNotice().get());
        }
        return local.orElse(null);
    }

    private Optional<File> find(Stream<File> directories) {
        return directories
                .map(directory ->
                        new File(directory, getParameters().getFileName().get()))
                .filter(File::exists)
                .findFirst();
    }
}

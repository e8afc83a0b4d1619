package dev.heddle.gradle;

import dev.heddle.toolchain.Downloads;
import dev.heddle.toolchain.Host;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.repositories.MavenArtifactRepository;
import org.gradle.api.file.FileCollection;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.provider.Provider;

/**
 * The jars with compilers that the options call for. Each is downloaded when a task first reads it, or when the
 * configuration cache stores that task.
 */
final class CompilerJars {
    private final Project project;
    private final HeddleOptions options;
    private final Map<String, FileCollection> declared = new HashMap<>();

    CompilerJars(Project project, HeddleOptions options) {
        this.project = project;
        this.options = options;
    }

    Map<String, FileCollection> byCoordinates() {
        Map<String, FileCollection> jars = new LinkedHashMap<>();
        if (!options.getSkip().get()) {
            Requests requests = Requests.of(options, project.getProjectDir());
            Host host = Host.with(coordinates -> {
                throw new IOException("Nothing is fetched while the project is configured");
            });
            for (String jar : Downloads.foreseen(
                    requests.cpu(),
                    requests.cuda(),
                    requests.amd(),
                    options.getBundleCudaRuntime().get(),
                    host)) {
                jars.put(jar, declared.computeIfAbsent(jar, this::declare));
            }
        }
        return jars;
    }

    /** Takes Maven's {@code group:artifact[:jar:classifier]:version}. */
    private FileCollection declare(String coordinates) {
        String[] parts = coordinates.split(":", -1);
        List<String> module = List.of(parts[0], parts[1], parts[parts.length - 1]);
        String classifier = parts.length > 3 ? ":" + parts[3] : "";
        Configuration remote = project.getConfigurations()
                .detachedConfiguration(
                        project.getDependencies().create(String.join(":", module) + classifier + "@jar"));
        String path = module.get(0).replace('.', '/') + "/" + module.get(1) + "/" + module.get(2);
        List<File> directories = project.getRepositories().withType(MavenArtifactRepository.class).stream()
                .map(MavenArtifactRepository::getUrl)
                .filter(url -> "file".equals(url.getScheme()))
                .map(url -> new File(new File(url), path))
                .toList();
        Gradle gradle = project.getGradle();
        Provider<File> local = project.getProviders()
                .of(
                        LocalJar.class,
                        source -> source.parameters(jar -> {
                            jar.getFileName()
                                    .set(module.get(1) + "-" + module.get(2) + classifier.replace(':', '-') + ".jar");
                            jar.getDirectories().set(directories);
                            jar.getCache()
                                    .set(new File(
                                            gradle.getGradleUserHomeDir(),
                                            "caches/modules-2/files-2.1/" + String.join("/", module)));
                            if (!gradle.getStartParameter().isOffline()) {
                                Downloads.notice(coordinates, "-P").ifPresent(jar.getNotice()::set);
                            }
                        }));
        Callable<Object> either = () -> local.isPresent() ? local.get() : remote;
        return project.files(either);
    }
}

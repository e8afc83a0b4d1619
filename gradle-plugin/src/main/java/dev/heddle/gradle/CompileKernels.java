package dev.heddle.gradle;

import dev.heddle.runtime.format.Format;
import dev.heddle.toolchain.BinaryBuild;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.BuildLog;
import dev.heddle.toolchain.Host;
import dev.heddle.toolchain.InstalledCompilers;
import dev.heddle.toolchain.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.FileTree;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;

/** Compiles the kernels of a source set to machine code for CPUs and for NVIDIA and AMD GPUs. */
@CacheableTask
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them.
public abstract class CompileKernels extends DefaultTask {
    @Nested
    public abstract Property<HeddleOptions> getOptions();

    /** Where javac wrote the kernels. */
    @Internal
    public abstract DirectoryProperty getClasses();

    /** Only for the places of errors. */
    @Internal
    public abstract ConfigurableFileCollection getSourceRoots();

    /** The compilers' jars by their coordinates, which the options and the plugin's version decide. */
    @Internal
    public abstract MapProperty<String, FileCollection> getCompilerJars();

    /** A root of the class path, with the binaries under the paths of their sources. */
    @OutputDirectory
    public abstract DirectoryProperty getBinaries();

    /** The registers and spills of each GPU function. */
    @OutputFile
    public abstract RegularFileProperty getUsageTable();

    @Inject
    protected abstract ProjectLayout getLayout();

    @Inject
    protected abstract FileSystemOperations getFiles();

    /** An edit of other Java code changes none of these. */
    @InputFiles
    @SkipWhenEmpty
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public FileTree getKernels() {
        return getClasses()
                .getAsFileTree()
                .matching(files -> List.of(Format.DESCRIPTOR_SUFFIX, ".c", ".cu", ".hip")
                        .forEach(suffix -> files.include(Format.ROOT + "**/*" + suffix)));
    }

    /** ROCm's device libraries, if they are named. */
    @InputFiles
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public FileTree getAmdDeviceLibraries() {
        DirectoryProperty directory = getOptions().get().getAmdDeviceLibraries();
        return directory.isPresent()
                ? directory.getAsFileTree()
                : getLayout().files().getAsFileTree();
    }

    /** The platform, and the drivers and compilers that bear on the result. */
    @Input
    public List<String> getMachine() throws InterruptedException {
        Requests requests = requests();
        return InstalledCompilers.describe(List.of(requests.cpu(), requests.cuda(), requests.amd()), host());
    }

    @TaskAction
    public void compile() throws IOException, InterruptedException {
        HeddleOptions options = getOptions().get();
        Requests requests = requests();
        Settings settings = new Settings(
                getClasses().get().getAsFile().toPath(),
                getBinaries().get().getAsFile().toPath(),
                getSourceRoots().getFiles().stream().map(File::toPath).toList(),
                options.getCacheDirectory().get().getAsFile().toPath(),
                getUsageTable().get().getAsFile().toPath(),
                requests.cpu(),
                requests.cuda(),
                requests.amd(),
                Optional.ofNullable(options.getAmdDeviceLibraries().getAsFile().getOrNull())
                        .map(File::toPath),
                options.getBundleCudaRuntime().get(),
                options.getThreads().get());
        // The directories of removed kernels would stay in the jar.
        getFiles().delete(stale -> stale.delete(getBinaries()));
        BuildLog log = new BuildLog(getLogger()::info, getLogger()::lifecycle, getLogger()::warn);
        try {
            new BinaryBuild(settings, host(), log).run();
        } catch (BuildFailure e) {
            throw new GradleException(e.getMessage());
        }
    }

    private Requests requests() {
        return Requests.of(getOptions().get(), getLayout().getProjectDirectory().getAsFile());
    }

    private Host host() {
        return Host.with(this::resolve);
    }

    /** A download that fails ends the build, since binaries that were skipped for it would stay so in Gradle's caches. */
    private Path resolve(String coordinates) throws IOException {
        FileCollection jar = getCompilerJars().get().get(coordinates);
        if (jar == null) {
            throw new IOException("the build did not fetch " + coordinates + ", as an installed compiler was to serve");
        }
        return jar.getSingleFile().toPath();
    }
}

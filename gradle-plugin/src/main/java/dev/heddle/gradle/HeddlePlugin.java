package dev.heddle.gradle;

import dev.heddle.toolchain.TuningRun;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.ClasspathNormalizer;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.compile.JavaCompile;

/** Gives every source set the runtime, the processor, and a task that compiles its kernels to machine code. */
public final class HeddlePlugin implements Plugin<Project> {
    private static final String VERSION =
            ResourceBundle.getBundle("dev.heddle.gradle.versions").getString("heddle");
    private static final String RUNTIME = "dev.heddle:heddle-runtime:" + VERSION;

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        HeddleOptions options = project.getExtensions().create("heddle", HeddleOptions.class);
        setDefaults(project, options);
        CompilerJars jars = new CompilerJars(project, options);
        // A launcher's methods take and return grids.
        project.getPluginManager()
                .withPlugin(
                        "java-library",
                        library -> project.getDependencies().add(JavaPlugin.API_CONFIGURATION_NAME, RUNTIME));
        project.getExtensions().getByType(SourceSetContainer.class).all(sources -> {
            TaskProvider<JavaCompile> javac = setUpJavac(project, sources);
            TaskProvider<CompileKernels> kernels = project.getTasks()
                    .register(sources.getCompileTaskName("kernels"), CompileKernels.class, task -> {
                        task.setDescription("Compiles the " + sources.getName() + " kernels to machine code.");
                        task.getOptions().set(options);
                        task.getClasses().set(javac.flatMap(JavaCompile::getDestinationDirectory));
                        task.getSourceRoots().from(sources.getJava().getSourceDirectories());
                        task.getCompilerJars().set(project.provider(jars::byCoordinates));
                        task.getBinaries().set(own(project).map(own -> own.dir("binaries/" + sources.getName())));
                        String prefix = SourceSet.isMain(sources) ? "" : sources.getName() + "-";
                        task.getUsageTable().set(own(project).map(own -> own.file(prefix + "usage.tsv")));
                        task.onlyIf(
                                "skip is not set", unused -> !options.getSkip().get());
                    });
            sources.getOutput().dir(Map.of("builtBy", kernels), kernels.flatMap(CompileKernels::getBinaries));
            if (SourceSet.isMain(sources)) {
                registerReport(project, javac, kernels);
                registerTuning(project, sources);
            }
        });
    }

    private static TaskProvider<JavaCompile> setUpJavac(Project project, SourceSet sources) {
        project.getDependencies().add(sources.getImplementationConfigurationName(), RUNTIME);
        project.getDependencies()
                .add(sources.getAnnotationProcessorConfigurationName(), "dev.heddle:heddle-processor:" + VERSION);
        // Kernels inline the methods of libraries, and Gradle would skip javac when only their bodies have changed.
        return project.getTasks()
                .named(
                        sources.getCompileJavaTaskName(),
                        JavaCompile.class,
                        javac -> javac.getInputs()
                                .files(project.provider(sources::getCompileClasspath))
                                .withPropertyName("inlinedCode")
                                .withNormalizer(ClasspathNormalizer.class));
    }

    private static void registerReport(
            Project project, TaskProvider<JavaCompile> javac, TaskProvider<CompileKernels> kernels) {
        project.getTasks().register("reportKernels", ReportKernels.class, task -> {
            task.setGroup("help");
            task.setDescription("Writes a page that shows what became of each kernel.");
            task.dependsOn(kernels);
            task.getTitle().set(project.getName());
            task.getClasses().set(kernels.flatMap(CompileKernels::getClasses));
            task.getBinaries().set(kernels.flatMap(CompileKernels::getBinaries));
            task.getUsageTable().set(kernels.flatMap(CompileKernels::getUsageTable));
            task.getSourceRoots().from(kernels.get().getSourceRoots());
            task.getEncoding()
                    .set(project.provider(() -> javac.get().getOptions().getEncoding())
                            .orElse("UTF-8"));
            task.getReportFile().convention(own(project).map(own -> own.file("report.html")));
        });
    }

    private static void registerTuning(Project project, SourceSet sources) {
        Provider<JavaApplication> application =
                project.provider(() -> project.getExtensions().findByType(JavaApplication.class));
        Directory root = project.getLayout().getProjectDirectory();
        project.getTasks().register("tuneKernels", TuneKernels.class, task -> {
            task.setGroup("build");
            task.setDescription("Runs a program with tuning on, and keeps the results among the resources.");
            task.classpath(sources.getRuntimeClasspath());
            task.setIgnoreExitValue(true);
            task.getMainClass()
                    .convention(
                            property(project, "mainClass").orElse(application.flatMap(JavaApplication::getMainClass)));
            boolean hasOthers =
                    project.getParent() != null || !project.getChildProjects().isEmpty();
            task.getProgramIsOptional().convention(application.map(own -> false).orElse(hasOthers));
            task.getJvmArguments().add(TuningRun.NATIVE_ACCESS);
            task.getJvmArguments()
                    .addAll(application
                            .map(JavaApplication::getApplicationDefaultJvmArgs)
                            .orElse(List.of()));
            task.getJvmArguments().addAll(list(project, "jvmArguments"));
            task.args(list(project, "arguments").get());
            task.getTuning().convention(root.file(property(project, "tuning").orElse(TuningRun.USUAL_FILE)));
            task.getDevice().convention(property(project, "device"));
            task.getSeconds().convention(property(project, "tune.seconds"));
            task.getTotalSeconds().convention(property(project, "tune.totalSeconds"));
        });
    }

    private static void setDefaults(Project project, HeddleOptions options) {
        options.getCpu().convention(property(project, "cpu").orElse("on"));
        options.getCpuTargets().convention(list(project, "cpuTargets"));
        options.getClang().convention(property(project, "clang"));
        options.getCuda().convention(property(project, "cuda").orElse("on"));
        options.getCudaArchitectures().convention(list(project, "cudaArchitectures"));
        options.getNvcc().convention(property(project, "nvcc"));
        options.getBundleCudaRuntime()
                .convention(flag(project, "bundleCudaRuntime").orElse(true));
        options.getAmd().convention(property(project, "amd").orElse("on"));
        options.getAmdArchitectures().convention(list(project, "amdArchitectures"));
        options.getAmdCompiler().convention(property(project, "amdCompiler"));
        Directory root = project.getLayout().getProjectDirectory();
        options.getAmdDeviceLibraries()
                .convention(root.dir(property(project, "amdDeviceLibraries")
                        .orElse(project.getProviders().environmentVariable("HIP_DEVICE_LIB_PATH"))
                        .filter(directory -> !directory.isBlank())));
        options.getCacheDirectory()
                .convention(root.dir(property(project, "cacheDirectory"))
                        .orElse(own(project).map(own -> own.dir("cache"))));
        options.getThreads()
                .convention(property(project, "threads").map(Integer::valueOf).orElse(0));
        options.getSkip().convention(flag(project, "skip").orElse(false));
    }

    /** Given with {@code -P}, with {@code -D} or in {@code gradle.properties}. */
    private static Provider<String> property(Project project, String option) {
        return project.getProviders()
                .systemProperty("heddle." + option)
                .orElse(project.getProviders().gradleProperty("heddle." + option));
    }

    private static Provider<List<String>> list(Project project, String option) {
        return property(project, option)
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
    }

    /** As in Maven, a property without a value is true. */
    private static Provider<Boolean> flag(Project project, String option) {
        return property(project, option).map(value -> value.isEmpty() || Boolean.parseBoolean(value));
    }

    private static Provider<Directory> own(Project project) {
        return project.getLayout().getBuildDirectory().dir("heddle");
    }
}

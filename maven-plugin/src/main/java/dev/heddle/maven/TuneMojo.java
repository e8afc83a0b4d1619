package dev.heddle.maven;

import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.BuildLog;
import dev.heddle.toolchain.TuningRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** Builds the project, and runs a main class in a JVM of its own with tuning switched on. */
@Mojo(name = "tune", requiresDependencyResolution = ResolutionScope.RUNTIME)
@Execute(phase = LifecyclePhase.PROCESS_CLASSES)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class TuneMojo extends AbstractMojo {
    private static final String LACKS_PROGRAM = "heddle.lacksProgram";

    /** The program whose launches are tuned. */
    @Parameter(property = "heddle.mainClass")
    private @Nullable String mainClass;

    /** The program's arguments. */
    @Parameter(property = "heddle.arguments")
    private List<String> arguments = List.of();

    /** Options for its JVM, such as {@code -Xmx8g}. */
    @Parameter(property = "heddle.jvmArguments")
    private List<String> jvmArguments = List.of();

    /** Has no effect. */
    @Parameter(property = "heddle.vectorApi", defaultValue = "true")
    @SuppressWarnings("UnusedVariable") // POMs of the first release may set it.
    private boolean vectorApi;

    /** What {@code Device.open()} opens. */
    @Parameter(property = "heddle.device")
    private @Nullable String device;

    /** The file that gets the results. By default it is a resource, which later runs find on the class path. */
    @Parameter(property = "heddle.tuning", defaultValue = "${project.basedir}/" + TuningRun.USUAL_FILE)
    private File tuning;

    /** The most time for one kernel at one shape. */
    @Parameter(property = "heddle.tune.seconds")
    private @Nullable String seconds;

    /** The most time for all of them. */
    @Parameter(property = "heddle.tune.totalSeconds")
    private @Nullable String totalSeconds;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        ForkedBuild.shareClasses(project);
        try {
            if (isPassedOver()) {
                return;
            }
            TuningRun run = TuningRun.of(mainClass, tuning.toPath());
            run.conclude(exitStatus(run), new BuildLog(getLog()::debug, getLog()::info, getLog()::warn));
        } catch (BuildFailure e) {
            throw new MojoFailureException(e.getMessage(), e);
        } catch (IOException | DependencyResolutionRequiredException e) {
            throw new MojoExecutionException("Cannot run " + mainClass + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted while running " + mainClass, e);
        }
    }

    /** If no module has the program, the last one tries, and so reports the cause. */
    private boolean isPassedOver() throws IOException, DependencyResolutionRequiredException {
        if (isParent(project)) {
            return true;
        } else if (TuningRun.canRun(
                mainClass,
                project.getRuntimeClasspathElements().stream().map(File::new).toList())) {
            return false;
        }
        project.setContextValue(LACKS_PROGRAM, true);
        return !session.getProjects().stream()
                .allMatch(module -> isParent(module) || module.getContextValue(LACKS_PROGRAM) != null);
    }

    private static boolean isParent(MavenProject module) {
        return module.getPackaging().equals("pom");
    }

    private List<String> command(TuningRun run) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), TuningRun.NATIVE_ACCESS));
        run.systemProperties(device, seconds, totalSeconds)
                .forEach((name, value) -> command.add("-D" + name + "=" + value));
        command.addAll(jvmArguments);
        command.add(run.mainClass());
        command.addAll(arguments);
        return command;
    }

    private int exitStatus(TuningRun run)
            throws IOException, InterruptedException, DependencyResolutionRequiredException {
        ProcessBuilder builder =
                new ProcessBuilder(command(run)).directory(project.getBasedir()).inheritIO();
        // A command line on Windows is too short for it.
        builder.environment().put("CLASSPATH", String.join(File.pathSeparator, project.getRuntimeClasspathElements()));
        Process process = builder.start();
        try {
            return process.waitFor();
        } finally {
            process.destroy();
            run.removeLock();
        }
    }
}

package dev.heddle.maven;

import dev.heddle.runtime.format.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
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
    @Parameter(property = "heddle.tuning", defaultValue = "${project.basedir}/src/main/resources/" + Format.TUNING)
    private File tuning;

    /** The most time for one kernel at one shape. */
    @Parameter(property = "heddle.tune.seconds")
    private @Nullable String seconds;

    /** The most time for all of them. */
    @Parameter(property = "heddle.tune.totalSeconds")
    private @Nullable String totalSeconds;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (project.getPackaging().equals("pom")) {
            return;
        } else if (mainClass == null) {
            throw new MojoFailureException("Name the program to tune, as in -Dheddle.mainClass=demo.Main");
        }
        try {
            int status = run(command(mainClass));
            if (status != 0) {
                throw new MojoFailureException(
                        mainClass + " ended with status " + status + ". What was tuned until then is in " + tuning);
            } else if (tuning.exists()) {
                getLog().info("The results are in " + tuning);
            } else {
                getLog().warn(mainClass + " ended with nothing tuned");
            }
        } catch (IOException | DependencyResolutionRequiredException e) {
            throw new MojoExecutionException("Cannot run " + mainClass + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted while running " + mainClass, e);
        }
    }

    private List<String> command(String program) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.util.logging.SimpleFormatter.format=[%4$s] %5$s%6$s%n"));
        define(command, "heddle.tune", "true");
        define(command, "heddle.tuning", tuning.getPath());
        define(command, "heddle.device", device);
        define(command, "heddle.tune.seconds", seconds);
        define(command, "heddle.tune.totalSeconds", totalSeconds);
        command.addAll(jvmArguments);
        command.add(program);
        command.addAll(arguments);
        return command;
    }

    private static void define(List<String> command, String name, @Nullable String value) {
        if (value != null) {
            command.add("-D" + name + "=" + value);
        }
    }

    private int run(List<String> command)
            throws IOException, InterruptedException, DependencyResolutionRequiredException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(project.getBasedir()).inheritIO();
        // A command line on Windows is too short for it.
        builder.environment().put("CLASSPATH", String.join(File.pathSeparator, project.getRuntimeClasspathElements()));
        Process process = builder.start();
        try {
            return process.waitFor();
        } finally {
            process.destroy();
            // Among the resources it would be packaged.
            Files.deleteIfExists(Path.of(tuning + ".lock"));
        }
    }
}

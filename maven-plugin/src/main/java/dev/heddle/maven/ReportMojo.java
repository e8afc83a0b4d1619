package dev.heddle.maven;

import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.report.JavaSources;
import dev.heddle.toolchain.report.Report;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** Builds the project, and writes one page that shows what became of each kernel. */
@Mojo(name = "report", threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_CLASSES)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class ReportMojo extends AbstractMojo {
    /** Where the page goes. */
    @Parameter(property = "heddle.reportFile", defaultValue = "${project.build.directory}/heddle/report.html")
    private File reportFile;

    /** Of the Java sources, and UTF-8 unless set. */
    @Parameter(defaultValue = "${project.build.sourceEncoding}")
    private @Nullable String encoding;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        ForkedBuild.shareClasses(project);
        // It has the source roots that the build has added.
        MavenProject built = project.getExecutionProject();
        JavaSources sources = new JavaSources(
                built.getCompileSourceRoots().stream().map(Path::of).toList(),
                encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding));
        Path classes = Path.of(project.getBuild().getOutputDirectory());
        try {
            int kernels = new Report(project.getName(), classes, classes, sources)
                    .write(
                            Path.of(project.getBuild().getDirectory(), "heddle", CompileMojo.USAGE_TABLE),
                            reportFile.toPath());
            getLog().info(kernels == 0 ? "No kernels in " + classes : "Wrote " + reportFile);
        } catch (BuildFailure e) {
            throw new MojoFailureException(e.getMessage(), e);
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot write the report: " + e, e);
        }
    }
}

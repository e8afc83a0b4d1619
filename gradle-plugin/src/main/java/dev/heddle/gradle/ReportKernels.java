package dev.heddle.gradle;

import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.report.JavaSources;
import dev.heddle.toolchain.report.Report;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Writes one page that shows what became of each kernel. */
@UntrackedTask(because = "it is quick, and says where the page is")
public abstract class ReportKernels extends DefaultTask {
    @Internal
    public abstract Property<String> getTitle();

    @Internal
    public abstract DirectoryProperty getClasses();

    @Internal
    public abstract DirectoryProperty getBinaries();

    @Internal
    public abstract RegularFileProperty getUsageTable();

    @Internal
    public abstract ConfigurableFileCollection getSourceRoots();

    /** Of the Java sources. */
    @Internal
    public abstract Property<String> getEncoding();

    @OutputFile
    public abstract RegularFileProperty getReportFile();

    @TaskAction
    public void write() throws IOException, BuildFailure {
        JavaSources sources = new JavaSources(
                getSourceRoots().getFiles().stream().map(File::toPath).toList(),
                Charset.forName(getEncoding().get()));
        File classes = getClasses().get().getAsFile();
        File page = getReportFile().get().getAsFile();
        int kernels = new Report(
                        getTitle().get(),
                        classes.toPath(),
                        getBinaries().get().getAsFile().toPath(),
                        sources)
                .write(getUsageTable().get().getAsFile().toPath(), page.toPath());
        getLogger().lifecycle(kernels == 0 ? "No kernels in " + classes : "Wrote " + page);
    }
}

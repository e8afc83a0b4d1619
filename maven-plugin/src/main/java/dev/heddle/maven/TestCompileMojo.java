package dev.heddle.maven;

import javax.inject.Inject;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;

/** Compiles the kernels among the test classes to machine code for CPUs and for NVIDIA and AMD GPUs. */
@Mojo(name = "test-compile", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class TestCompileMojo extends BinariesMojo {
    /** Follows the Java compiler when it is told to leave the tests out. */
    @Parameter(property = "maven.test.skip", defaultValue = "false")
    private boolean skipTests;

    @Inject
    public TestCompileMojo(RepositorySystem repositories) {
        super(repositories);
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (!skipTests) {
            build(
                    project().getBuild().getTestOutputDirectory(),
                    project().getTestCompileSourceRoots(),
                    "test-usage.tsv");
        }
    }
}

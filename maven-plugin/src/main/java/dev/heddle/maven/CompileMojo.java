package dev.heddle.maven;

import javax.inject.Inject;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/** Compiles the kernels among the main classes to machine code for CPUs and for NVIDIA and AMD GPUs. */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.PROCESS_CLASSES, threadSafe = true)
public final class CompileMojo extends BinariesMojo {
    static final String USAGE_TABLE = "usage.tsv";

    @Inject
    public CompileMojo(RepositorySystem repositories) {
        super(repositories);
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        build(project().getBuild().getOutputDirectory(), project().getCompileSourceRoots(), USAGE_TABLE);
    }
}

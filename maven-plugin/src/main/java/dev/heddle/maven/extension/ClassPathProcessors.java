package dev.heddle.maven.extension;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyFilter;
import org.jspecify.annotations.Nullable;

/** The dependencies of a project in which javac may find an annotation processor. */
final class ClassPathProcessors {
    private static final String SERVICE = "META-INF/services/javax.annotation.processing.Processor";
    private static final Set<String> MAIN_SCOPES = Set.of("compile", "provided");

    private final ProjectDependenciesResolver resolver;
    private final MavenSession session;
    private final MavenProject project;
    private @Nullable List<Dependency> found;

    ClassPathProcessors(ProjectDependenciesResolver resolver, MavenSession session, MavenProject project) {
        this.resolver = resolver;
        this.session = session;
        this.project = project;
    }

    List<Artifact> find(boolean tests) {
        if (found == null) {
            List<Dependency> modules = new ArrayList<>();
            // The modules of this build have no jar to look into yet, so any of them may be a processor.
            DependencyFilter notAModule = (node, parents) -> {
                boolean module = node.getDependency() != null && isModule(node.getArtifact());
                if (module) {
                    modules.add(node.getDependency());
                }
                return !module;
            };
            List<Dependency> jars = resolve(notAModule).getResolvedDependencies().stream()
                    .filter(dependency -> !dependency.getScope().equals("system"))
                    .filter(dependency -> hasProcessor(dependency.getArtifact().getFile()))
                    .toList();
            found = Stream.concat(jars.stream(), modules.stream())
                    .filter(dependency ->
                            dependency.getArtifact().getExtension().equals("jar"))
                    .distinct()
                    .toList();
        }
        return found.stream()
                .filter(dependency -> tests || MAIN_SCOPES.contains(dependency.getScope()))
                .map(Dependency::getArtifact)
                .toList();
    }

    private DependencyResolutionResult resolve(DependencyFilter filter) {
        try {
            return resolver.resolve(new DefaultDependencyResolutionRequest(project, session.getRepositorySession())
                    .setResolutionFilter(filter));
        } catch (DependencyResolutionException e) {
            // A goal that needs what is missing will say so, and `mvn clean` needs none of it.
            return e.getResult();
        }
    }

    private boolean isModule(Artifact artifact) {
        return session.getProjects().stream()
                .anyMatch(module -> module.getGroupId().equals(artifact.getGroupId())
                        && module.getArtifactId().equals(artifact.getArtifactId()));
    }

    private static boolean hasProcessor(File jar) {
        try (ZipFile entries = new ZipFile(jar)) {
            return entries.getEntry(SERVICE) != null;
        } catch (IOException e) {
            // It is a POM, or a damaged jar that javac will report.
            return false;
        }
    }
}

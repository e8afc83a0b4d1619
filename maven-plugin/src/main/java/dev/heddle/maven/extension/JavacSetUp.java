package dev.heddle.maven.extension;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;

/** Adds Heddle's processor to those that a project's Java compiler already runs. */
record JavacSetUp(MavenSession session, MavenProject project, ClassPathProcessors onClassPath) {
    static final String PLUGIN = "org.apache.maven.plugins:maven-compiler-plugin";

    private static final String PROCESSOR = "dev.heddle.processor.HeddleProcessor";

    /** Maven 3.8 defaults to 3.1, which knows neither a processor path nor {@code release}. */
    private static final ComparableVersion LEAST_VERSION = new ComparableVersion("3.6");

    private static final String TESTED_VERSION = "3.14.1";

    void apply(Plugin compiler, String heddleVersion) {
        if (new ComparableVersion(compiler.getVersion()).compareTo(LEAST_VERSION) < 0) {
            compiler.setVersion(TESTED_VERSION);
        }
        Artifact processor = new DefaultArtifact("dev.heddle:heddle-processor:" + heddleVersion);
        // Maven has already copied the plugin's configuration to each execution. IDEs read the former.
        configure(compiler, processor, false);
        for (PluginExecution execution : compiler.getExecutions()) {
            configure(execution, processor, execution.getGoals().contains("testCompile"));
        }
    }

    private void configure(ConfigurationContainer owner, Artifact processor, boolean tests) {
        Xpp3Dom configuration = Configurations.copyOf(owner);
        // The default is Java 8, which has no records.
        if (Stream.of("release", "source", "target")
                .allMatch(name -> setting(configuration, name).isEmpty())) {
            Configurations.add(configuration, "release").setValue("17");
        }
        Xpp3Dom paths = configuration.getChild("annotationProcessorPaths");
        List<Artifact> added = new ArrayList<>();
        if (paths == null) {
            paths = Configurations.add(configuration, "annotationProcessorPaths");
            // A processor path ends javac's search of the class path, where Lombok and its like may be.
            if (searchesClassPath(configuration)) {
                added.addAll(onClassPath.find(tests));
            }
        }
        if (Stream.of(paths.getChildren())
                .map(path -> path.getChild("artifactId"))
                .noneMatch(name -> name != null && processor.getArtifactId().equals(name.getValue()))) {
            added.add(processor);
        }
        for (Artifact artifact : added) {
            describe(artifact, Configurations.add(paths, "path"));
        }
        Xpp3Dom named = configuration.getChild("annotationProcessors");
        if (named != null && Stream.of(named.getChildren()).noneMatch(name -> PROCESSOR.equals(name.getValue()))) {
            Configurations.add(named, "annotationProcessor").setValue(PROCESSOR);
        }
        owner.setConfiguration(configuration);
    }

    /** From JDK 23 on, javac does so only when told to. A toolchain's javac may be older than Maven's. */
    private boolean searchesClassPath(Xpp3Dom configuration) {
        Xpp3Dom arguments = configuration.getChild("compilerArgs");
        return Runtime.version().feature() < 23
                || project.getPlugin("org.apache.maven.plugins:maven-toolchains-plugin") != null
                || Stream.of("proc", "annotationProcessors", "jdkToolchain", "executable")
                        .anyMatch(name -> setting(configuration, name).isPresent())
                || (arguments != null && arguments.toString().contains("-proc"));
    }

    private Optional<Object> setting(Xpp3Dom configuration, String name) {
        String property = "maven.compiler." + name;
        return Optional.<Object>ofNullable(configuration.getChild(name))
                .or(() -> Optional.ofNullable(session.getUserProperties().get(property)))
                .or(() -> Optional.ofNullable(project.getProperties().get(property)));
    }

    private static void describe(Artifact artifact, Xpp3Dom path) {
        Configurations.add(path, "groupId").setValue(artifact.getGroupId());
        Configurations.add(path, "artifactId").setValue(artifact.getArtifactId());
        Configurations.add(path, "version").setValue(artifact.getBaseVersion());
        if (!artifact.getClassifier().isEmpty()) {
            Configurations.add(path, "classifier").setValue(artifact.getClassifier());
        }
    }
}

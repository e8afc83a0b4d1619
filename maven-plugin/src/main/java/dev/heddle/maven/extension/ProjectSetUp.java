package dev.heddle.maven.extension;

import java.util.List;
import java.util.regex.Pattern;
import javax.inject.Inject;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Gives javac the processor, and has the plugin's goals follow it, in each project that names the extension. */
public final class ProjectSetUp extends AbstractMavenLifecycleParticipant {
    private static final String PLUGIN = "dev.heddle:heddle-maven-plugin";

    /** Any other goal may ship the classes, as those that build container images do right after {@code compile}. */
    private static final Pattern STAYS_ON_THIS_MACHINE =
            Pattern.compile("clean|compile|process-classes|test-compile|process-test-classes|test|exec:.*|heddle:tune");

    private final ProjectDependenciesResolver resolver;

    @Inject
    public ProjectSetUp(ProjectDependenciesResolver resolver) {
        this.resolver = resolver;
    }

    @Override
    public void afterProjectsRead(MavenSession session) {
        boolean forThisMachine = !session.getGoals().isEmpty()
                && session.getGoals().stream().allMatch(STAYS_ON_THIS_MACHINE.asMatchPredicate());
        for (MavenProject project : session.getProjects()) {
            Plugin heddle = project.getPlugin(PLUGIN);
            Plugin compiler = project.getPlugin(JavacSetUp.PLUGIN);
            if (heddle != null
                    && heddle.isExtensions()
                    && compiler != null
                    && !project.getPackaging().equals("pom")) {
                new JavacSetUp(session, project, new ClassPathProcessors(resolver, session, project))
                        .apply(compiler, heddle.getVersion());
                // Maven 4 hands out views of an immutable model, and drops the edits of one from before the last
                // change.
                bind(project.getPlugin(PLUGIN), "compile", forThisMachine);
                bind(project.getPlugin(PLUGIN), "test-compile", forThisMachine);
            }
        }
    }

    /** Runs a goal last in the phase of the same name, unless the POM gives it another. */
    private static void bind(Plugin heddle, String goal, boolean forThisMachine) {
        if (heddle.getExecutions().stream().noneMatch(given -> given.getGoals().contains(goal))) {
            PluginExecution added = new PluginExecution();
            added.setId("heddle-" + goal);
            added.addGoal(goal);
            added.setConfiguration(heddle.getConfiguration());
            heddle.addExecution(added);
            heddle.flushExecutionMap();
        }
        for (PluginExecution execution : heddle.getExecutions()) {
            if (execution.getPhase() == null && execution.getGoals().equals(List.of(goal))) {
                execution.setPhase(goal);
                // After javac even where that has an execution of its own, as beside Kotlin.
                execution.setPriority(1);
                Xpp3Dom configuration = Configurations.copyOf(execution);
                if (configuration.getChild("forThisMachine") == null) {
                    Configurations.add(configuration, "forThisMachine").setValue(String.valueOf(forThisMachine));
                }
                execution.setConfiguration(configuration);
            }
        }
    }
}

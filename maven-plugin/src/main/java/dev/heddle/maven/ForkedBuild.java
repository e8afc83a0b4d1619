package dev.heddle.maven;

import org.apache.maven.project.MavenProject;

/** The build that Maven runs on a copy of a project before a goal such as {@code report}. */
final class ForkedBuild {
    private ForkedBuild() {}

    /** Maven does not look at the copy when a later module depends on this one. */
    static void shareClasses(MavenProject project) {
        if (project.getArtifact().getFile() == null) {
            project.getArtifact()
                    .setFile(project.getExecutionProject().getArtifact().getFile());
        }
    }
}

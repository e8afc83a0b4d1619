/** What {@code <extensions>true</extensions>} adds to a project, so that its POM need not spell it out. */
package dev.heddle.maven.extension;

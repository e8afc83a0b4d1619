/** The Gradle plugin {@code dev.heddle}. */
package dev.heddle.gradle;

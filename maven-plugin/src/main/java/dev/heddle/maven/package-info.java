/** The plugin's goals. */
package dev.heddle.maven;

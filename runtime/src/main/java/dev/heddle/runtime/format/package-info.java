/** What the processor writes under {@code META-INF/heddle} and the plugin and the runtime read. */
package dev.heddle.runtime.format;

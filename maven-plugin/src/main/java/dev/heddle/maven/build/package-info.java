/** One build of a directory's kernels: which toolchain serves which target, the cache, and what is written. */
package dev.heddle.maven.build;

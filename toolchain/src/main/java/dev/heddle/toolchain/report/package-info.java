/** The page of {@code heddle:report}. All text reaches it through j2html, which escapes it. */
package dev.heddle.toolchain.report;

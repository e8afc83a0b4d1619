/** What the GPU backend needs from a vendor's library, and the names and options that binaries are built with. */
package dev.heddle.runtime.driver;

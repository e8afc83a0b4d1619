/** Memory, transfers and launch planning for any GPU, over the small interface in {@code driver}. */
package dev.heddle.runtime.gpu;

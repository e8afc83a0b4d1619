/** What a GPU's threads do together, and what a schedule offers. */
package dev.heddle.processor.gpu.thread;

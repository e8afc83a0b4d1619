/** What runs, checks and prints kernel IR. */
package dev.heddle.processor.ir.tools;

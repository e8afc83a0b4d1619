/** What all schedules share: a kernel's arguments, and its bodies as functions of the loop IR. */
package dev.heddle.processor.lowering;

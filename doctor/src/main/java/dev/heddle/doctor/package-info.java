/** The command that says which devices work on a machine. */
package dev.heddle.doctor;

/**
 * Tuning and profiling, for any back end that is {@link dev.heddle.runtime.tuning.Tunable}. Unless one of them is asked
 * for, or there is a tuning file, nothing here stands between a launcher and its back end.
 */
package dev.heddle.runtime.tuning;

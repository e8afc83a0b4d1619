package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import java.util.List;

/** A problem of a fixed size. Every implementation of it must give the same digest. */
public interface Workload {
    /** The name that the native peers know it by. */
    String name();

    /** The number of steps, bins, or turns of an element's loop. */
    int count();

    List<Integer> shape();

    /** The elements or cell updates of one call. */
    long elements();

    /** The bytes that one call moves if each step reads its input once and writes its output once. */
    long bytes();

    /** The plain Java implementation, which is also what the others are checked against. */
    Trial inJava();

    /** The Java loop that Heddle competes with, where that is another one. */
    default Trial byHand() {
        return inJava();
    }

    Trial on(Device device);
}

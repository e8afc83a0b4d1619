package dev.heddle.runtime.tuning;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Frequency;
import jdk.jfr.Label;

/** What the flight recorder's events for launches and copies share. Their duration is the device's time. */
@Category("Heddle")
abstract class WorkEvent extends Event {
    @Label("Device")
    String device = "";

    @Label("Bytes")
    @DataAmount
    long bytes;

    @Label("Bandwidth")
    @DataAmount
    @Frequency
    double bandwidth;

    final void describe(String deviceName, double moved, long nanos) {
        device = deviceName;
        bytes = (long) moved;
        bandwidth = moved * 1e9 / Math.max(1, nanos);
    }
}

package dev.heddle.runtime.tuning;

import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("dev.heddle.Launch")
@Label("Kernel Launch")
final class LaunchEvent extends WorkEvent {
    @Label("Kernel")
    String kernel = "";

    @Label("Shape")
    String shape = "";

    @Label("Steps")
    int steps;

    @Label("Schedule")
    String schedule = "";

    static LaunchEvent begun() {
        LaunchEvent event = new LaunchEvent();
        event.begin();
        return event;
    }

    void finish(String deviceName, Invocation call, Choice taken, long nanos) {
        end();
        if (shouldCommit()) {
            describe(deviceName, call.bytes(), nanos);
            kernel = call.kernel().name();
            shape = Scale.of(call).shapeText();
            steps = call.steps();
            schedule = taken.toString();
            commit();
        }
    }
}

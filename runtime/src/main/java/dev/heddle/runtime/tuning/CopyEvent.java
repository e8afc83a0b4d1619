package dev.heddle.runtime.tuning;

import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("dev.heddle.Copy")
@Label("Grid Copy")
final class CopyEvent extends WorkEvent {
    @Label("Route")
    String route = "";

    static CopyEvent begun() {
        CopyEvent event = new CopyEvent();
        event.begin();
        return event;
    }

    void finish(String deviceName, String label, long moved, long nanos) {
        end();
        describe(deviceName, (double) moved, nanos);
        route = label;
        commit();
    }
}

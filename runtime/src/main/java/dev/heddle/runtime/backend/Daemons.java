package dev.heddle.runtime.backend;

import java.util.concurrent.ThreadFactory;

/** Makes the runtime's own threads. One outlives the call that starts it, and so inherits nothing from that. */
public record Daemons(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setContextClassLoader(null);
        thread.setDaemon(true);
        return thread;
    }
}

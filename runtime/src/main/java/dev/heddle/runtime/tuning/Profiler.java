package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.KernelFacts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Times launches and copies, for a table at exit and for the flight recorder. It waits for the device before and after
 * each, so a time holds that call alone.
 */
final class Profiler {
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private static @Nullable Profiler ofThisJvm;

    /** By the device's name, which devices that are opened one after another share. */
    private final Map<String, ProfileTable> tables = new LinkedHashMap<>();

    private final Map<CompiledKernel, Optional<KernelFacts>> facts = new WeakHashMap<>();

    enum Route {
        FROM_HOST("copy from host"),
        TO_HOST("copy to host"),
        ON_DEVICE("copy on device");

        final String label;

        Route(String label) {
            this.label = label;
        }
    }

    private Profiler() {}

    static synchronized Profiler ofThisJvm() {
        if (ofThisJvm == null) {
            ofThisJvm = new Profiler();
            Runtime.getRuntime().addShutdownHook(new Thread(ofThisJvm::print, "heddle-profile"));
        }
        return ofThisJvm;
    }

    long[] launch(Tunable device, Invocation call, Steering.Course course) {
        device.prepare(call.launch());
        device.await();
        LaunchEvent event = HAS_RECORDER ? LaunchEvent.begun() : null;
        long start = System.nanoTime();
        long[] results = call.runOn(device);
        device.await();
        long nanos = System.nanoTime() - start;
        Choice taken = course.taken();
        if (event != null) {
            event.finish(device.name(), call, taken, nanos);
        }
        ElementType type = Tunable.elementType(call.launch());
        synchronized (this) {
            ProfileTable table = table(device);
            table.addLaunch(call, taken, nanos);
            table.addForm(call.kernel().name(), device.form(call.launch()));
            table.addProfile(type, device::profile);
            Causes causes = causes(call.launch().kernel());
            device.explain(call.launch(), call.steps(), taken.schedule(), causes);
            table.addCauses(call.kernel().name(), causes);
        }
        return results;
    }

    /**
     * Times each chain as a whole, and notes what ended it.
     *
     * @param untimed like {@code alone}, but without this profiler
     */
    Chains chains(Tunable device, Backend alone, Backend untimed) {
        return new Chains() {
            @Override
            public Backend alone() {
                return alone;
            }

            @Override
            public <T> T run(Supplier<List<String>> names, int temporaries, Supplier<T> chain) {
                device.await();
                long start = System.nanoTime();
                T outcome = chain.get();
                device.await();
                long nanos = System.nanoTime() - start;
                synchronized (Profiler.this) {
                    table(device).chains.add(names.get(), temporaries, nanos);
                }
                return outcome;
            }

            /** Timing a launch waits for it, which leaves nothing to replay. So that is done only until each kernel has a row. */
            @Override
            public Optional<Command.Failed> replay(List<Command> commands, Supplier<Replays> replays) {
                List<CompiledKernel> kernels = commands.stream()
                        .filter(Command.OfKernel.class::isInstance)
                        .map(command -> ((Command.OfKernel) command).launch().kernel())
                        .toList();
                if (kernels.size() < 2 || !hasRows(device, kernels)) {
                    return Command.runInTurn(commands, alone);
                }
                device.await();
                long start = System.nanoTime();
                Optional<Command.Failed> failed = Command.runInTurn(commands, untimed);
                device.await();
                long nanos = System.nanoTime() - start;
                List<String> names = kernels.stream()
                        .map(kernel -> kernel.descriptor().name())
                        .toList();
                synchronized (Profiler.this) {
                    table(device).chains.add(names, replays.get(), nanos);
                }
                return failed;
            }

            @Override
            public void broke(Break ending) {
                synchronized (Profiler.this) {
                    table(device).chains.add(ending);
                }
            }
        };
    }

    private synchronized boolean hasRows(Tunable device, List<CompiledKernel> kernels) {
        return kernels.stream().distinct().allMatch(kernel -> table(device).hasRow(kernel.stem()));
    }

    synchronized void overlap(Tunable device, CompiledKernel kernel, Footprint.Read read) {
        Causes causes = causes(kernel);
        causes.add(
                read.place(),
                "The call makes a copy, since this read of "
                        + kernel.descriptor().arrays().get(read.array()).name()
                        + " may meet cells that the call writes. Write into another grid, or within a region that holds none of the cells that are read.");
        table(device).addCauses(kernel.descriptor().name(), causes);
    }

    void copy(Tunable device, Route route, long bytes, Runnable copy) {
        device.await();
        CopyEvent event = HAS_RECORDER ? CopyEvent.begun() : null;
        long start = System.nanoTime();
        copy.run();
        device.await();
        long nanos = System.nanoTime() - start;
        if (event != null) {
            event.finish(device.name(), route.label, bytes, nanos);
        }
        synchronized (this) {
            table(device).addCopy(route, bytes, nanos);
        }
    }

    private Causes causes(CompiledKernel kernel) {
        return new Causes(facts.computeIfAbsent(kernel, Causes::factsOf));
    }

    private ProfileTable table(Tunable device) {
        return tables.computeIfAbsent(device.name(), ProfileTable::new);
    }

    /** Not through a logger, since the JDK's closes its handlers in a shutdown hook of its own. */
    private synchronized void print() {
        tables.values().forEach(table -> System.err.print(table.text()));
    }
}

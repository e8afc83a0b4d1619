package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.CompiledKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the entry that serves a call on one device, and says once why another does not. */
final class Entries {
    /** A kernel's entries: those for its present code on this device, and the rest. */
    private record Sorted(String code, List<Entry> valid, List<Entry> invalid) {}

    /** The first release told CPU devices apart by this. */
    private static final String VECTOR_API = ", Vector API";

    private final String device;
    private final Function<CompiledKernel, String> forms;
    private final List<Entry> all;
    private final Map<CompiledKernel, Sorted> byKernel = new ConcurrentHashMap<>();
    private final Set<Entry> reported = ConcurrentHashMap.newKeySet();

    /** Of entries that serve a call equally well, the last is taken. */
    Entries(String device, Function<CompiledKernel, String> forms, List<Entry> all) {
        this.forms = forms;
        this.device = device;
        this.all = all;
    }

    @Nullable
    Entry find(Invocation call) {
        Sorted sorted = sorted(call.launch().kernel());
        Entry found = nearest(sorted.valid(), call);
        Entry ignored = found == null ? nearest(sorted.invalid(), call) : null;
        if (ignored != null && !reported.contains(ignored)) {
            warn(
                    ignored,
                    "ignoring the entry for " + call.kernel().name() + ", since "
                            + (isForThisDevice(ignored)
                                    ? "the kernel or Heddle has changed since it was tuned"
                                    : "it was tuned on " + ignored.device() + " and this is " + device));
        }
        return found;
    }

    /** Makes the entry that serves this call and its like from now on. */
    Entry add(Invocation call, Choice choice, String place) {
        CompiledKernel kernel = call.launch().kernel();
        Sorted sorted = sorted(kernel);
        Entry entry = new Entry(kernel.stem(), sorted.code(), device, Scale.of(call), choice, place);
        sorted.valid().add(entry);
        return entry;
    }

    void warn(Entry entry, String problem) {
        if (reported.add(entry)) {
            Log.warning(entry.place() + ": " + problem);
        }
    }

    private Sorted sorted(CompiledKernel kernel) {
        Sorted sorted = byKernel.get(kernel);
        if (sorted == null) {
            sorted = new Sorted(
                    Entry.fingerprint(kernel, forms.apply(kernel)), new CopyOnWriteArrayList<>(), new ArrayList<>());
            for (Entry entry : all) {
                if (entry.kernel().equals(kernel.stem())) {
                    boolean current = entry.code() == null || entry.code().equalsIgnoreCase(sorted.code());
                    (current && isForThisDevice(entry) ? sorted.valid() : sorted.invalid()).add(entry);
                }
            }
            sorted = Objects.requireNonNullElse(byKernel.putIfAbsent(kernel, sorted), sorted);
        }
        return sorted;
    }

    private boolean isForThisDevice(Entry entry) {
        return entry.device() == null || entry.device().replace(VECTOR_API, "").equalsIgnoreCase(device);
    }

    private static @Nullable Entry nearest(List<Entry> entries, Invocation call) {
        Entry nearest = null;
        double least = Double.MAX_VALUE;
        for (Entry entry : entries) {
            double distance = entry.scale().distanceTo(call);
            if (distance <= least) {
                nearest = entry;
                least = distance;
            }
        }
        return nearest;
    }
}

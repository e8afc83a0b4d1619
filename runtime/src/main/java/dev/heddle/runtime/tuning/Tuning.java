package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Settings;
import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the properties and files that ask for tuning or profiling, as a device is opened. */
public final class Tuning {
    static final String SECONDS = "heddle.tune.seconds";
    static final String TOTAL_SECONDS = "heddle.tune.totalSeconds";

    private static final String TUNE = "heddle.tune";
    private static final String FILE = "heddle.tuning";
    private static final String OFF = "off";
    private static final List<String> OVERRIDES = List.of("heddle.schedule", "heddle.cpu.tile");

    private Tuning() {}

    /** Whether devices that are opened now rehearse their launches. */
    public static boolean isOn() {
        return Settings.flag(TUNE, false);
    }

    /** A device with nothing to tune, under the profiler if that is on. */
    public static Backend profiled(Tunable device) {
        return supervised(device, null, null);
    }

    /**
     * The device itself, unless there is something to tune, to look up or to profile.
     *
     * @throws IllegalArgumentException if a property or a tuning file is wrong; the device is then closed
     */
    public static Backend applied(Tunable device) {
        try {
            return isOn() ? tuning(device) : following(device);
        } catch (RuntimeException e) {
            device.close();
            throw e;
        }
    }

    /** The class path is left out, as it may hold an old copy of the file that is being written. */
    private static Backend tuning(Tunable device) {
        String name = property(FILE);
        if (name.isEmpty() || name.equals(OFF)) {
            throw new IllegalArgumentException(TUNE + " needs a file for its results: add -D" + FILE + "=FILE");
        }
        String override = override();
        if (override != null) {
            throw new IllegalArgumentException(TUNE + " cannot try other choices while " + override + " is set");
        }
        Tuner.Budget budget = new Tuner.Budget(nanos(SECONDS, 10), nanos(TOTAL_SECONDS, 300));
        TuningFile file = new TuningFile(Path.of(name));
        Entries entries = entries(device, file.read());
        file.requireWritable();
        return supervised(device, entries, new Tuner(device, entries, file, budget));
    }

    private static Backend following(Tunable device) {
        String name = property(FILE);
        List<Entry> found = new ArrayList<>();
        if (!name.equals(OFF) && override() == null) {
            if (name.isEmpty()) {
                for (URL resource : resources(Format.TUNING)) {
                    found.addAll(TuningFile.read(resource));
                }
            } else if (Files.exists(Path.of(name))) {
                found.addAll(new TuningFile(Path.of(name)).read());
            } else {
                Log.warning("There is no tuning file " + name + "; -D" + TUNE + "=true writes it");
            }
        }
        return supervised(device, found.isEmpty() ? null : entries(device, found), null);
    }

    private static Backend supervised(Tunable device, @Nullable Entries entries, @Nullable Tuner tuner) {
        boolean profiles = Settings.flag("heddle.profile", false);
        return entries == null && !profiles
                ? device
                : SupervisedBackend.around(device, entries, tuner, profiles ? Profiler.ofThisJvm() : null);
    }

    private static Entries entries(Tunable device, List<Entry> all) {
        Entries entries = new Entries(TuningText.asValue(device.model()), device::form, all);
        for (Entry entry : all) {
            if (loader().getResource(Format.resource(entry.kernel(), Format.DESCRIPTOR_SUFFIX)) == null) {
                entries.warn(entry, "there is no kernel " + entry.kernel() + " on the class path");
            }
        }
        return entries;
    }

    /** The property, if any, that forces what a tuning file would choose. */
    private static @Nullable String override() {
        for (String name : OVERRIDES) {
            if (!property(name).isEmpty()) {
                return name;
            }
        }
        return null;
    }

    /** With the first on the class path last, where its entries win. */
    private static List<URL> resources(String name) {
        try {
            List<URL> found = Collections.list(loader().getResources(name));
            Collections.reverse(found);
            return found;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot look for " + name, e);
        }
    }

    private static ClassLoader loader() {
        return Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), Tuning.class.getClassLoader());
    }

    private static String property(String name) {
        return System.getProperty(name, "").strip();
    }

    private static long nanos(String name, int defaultSeconds) {
        String text = System.getProperty(name, Integer.toString(defaultSeconds)).strip();
        double seconds = text.matches("[0-9]{0,6}(\\.[0-9]{1,9}|[0-9])") ? Double.parseDouble(text) : 0;
        if (seconds == 0) {
            throw new IllegalArgumentException(name + " is '" + text + "', not a number of seconds such as 10 or 0.5");
        }
        return (long) (seconds * 1e9);
    }
}

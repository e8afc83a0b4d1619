package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.CType;
import dev.heddle.runtime.driver.support.ForeignCaller;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.LoadOnce;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.NativeLibraries;
import dev.heddle.runtime.driver.support.SignalHandlers;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;

/** Finds and loads the MPI that goes with the launcher which started this process. */
public final class MpiLibrary {
    private static final String PROPERTY = "heddle.mpi.library";
    private static final List<String> OPEN_MPI = List.of("libmpi.so.40");

    /** Intel MPI, MVAPICH and Cray MPICH have MPICH's binary interface. */
    private static final List<String> MPICH = List.of("libmpich.so.12", "libmpi.so.12", "libmpi_cray.so.12");

    private static final List<String> SIZE_VARIABLES =
            List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");

    private static final LoadOnce BINDING =
            new LoadOnce(MpiLibrary::link, reason -> "MPI or its Java binding cannot be loaded: " + reason);

    private MpiLibrary() {}

    /** Loads nothing to find out. */
    public static boolean isInstalled() {
        return find().isPresent();
    }

    static Mpi start() {
        BINDING.require();
        return SignalHandlers.keptDuring(Mpi::new);
    }

    /** Under another MPI's launcher, a library makes each process a job of its own and says nothing. */
    static void requireLaunchedSize(int processes) {
        Optional<String> variable =
                SIZE_VARIABLES.stream().filter(MpiLibrary::isSet).findFirst();
        if (processes == 1 && variable.isPresent() && !"1".equals(System.getenv(variable.get()))) {
            throw unavailable("The launcher started " + System.getenv(variable.get()) + " processes (" + variable.get()
                    + "), but " + find().orElseThrow() + " sees only this one. Use the launcher of that MPI, or name"
                    + " the launcher's library in " + PROPERTY);
        }
    }

    private static void link() {
        String library = find().orElseThrow(() -> unavailable(
                System.getProperty(PROPERTY) != null
                        ? PROPERTY + " is '" + System.getProperty(PROPERTY) + "', which is no file"
                        : "No MPI is installed: " + String.join(", ", wanted()) + " not found. Install MPICH or"
                                + " Open MPI, or name the library in " + PROPERTY));
        LoadOnce.loadJavaCpp();
        // UCX takes over the signals that the JVM lives by as soon as it is loaded, unless it is told not to.
        setDefault("UCX_ERROR_SIGNALS", "");
        SignalHandlers.keptDuring(() -> {
            Loader.loadGlobal(library);
            return library;
        });
    }

    private static Optional<String> find() {
        String named = System.getProperty(PROPERTY);
        return named != null
                ? Optional.of(named).filter(file -> Files.isRegularFile(Path.of(file)))
                : NativeLibraries.find(wanted(), List.of());
    }

    private static List<String> wanted() {
        if (isSet("OMPI_COMM_WORLD_SIZE")) {
            return OPEN_MPI;
        }
        return (isSet("PMIX_RANK") ? Stream.of(OPEN_MPI, MPICH) : Stream.of(MPICH, OPEN_MPI))
                .flatMap(List::stream)
                .toList();
    }

    private static boolean isSet(String variable) {
        return System.getenv(variable) != null;
    }

    private static void setDefault(String variable, String value) {
        NativeBytes name = NativeBytes.of(variable);
        NativeBytes text = NativeBytes.of(value);
        try {
            ForeignFunction.find("setenv", CType.INT, List.of(CType.POINTER, CType.POINTER, CType.INT))
                    .ifPresent(setenv -> new ForeignCaller().call(setenv, name.address(), text.address(), 0));
        } finally {
            Reference.reachabilityFence(name);
            Reference.reachabilityFence(text);
        }
    }

    static DeviceUnavailableException unavailable(String reason) {
        return new DeviceUnavailableException(reason, false, null);
    }
}

package dev.heddle.runtime.mpi.link;

import static dev.heddle.runtime.driver.support.CType.INT;
import static dev.heddle.runtime.driver.support.CType.POINTER;

import dev.heddle.runtime.backend.Daemons;
import dev.heddle.runtime.driver.support.CType;
import dev.heddle.runtime.driver.support.ForeignCaller;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;

/**
 * The few functions of MPI that Heddle uses, on bytes in {@code MPI_COMM_WORLD}. None of them waits for another process
 * once the job has started, since MPI would spin meanwhile. Any thread may call them.
 */
final class Mpi {
    private static final int THREAD_SERIALIZED = 2;

    /** Room for an {@code MPI_Status} or a processor's name. */
    private static final int SCRATCH_BYTES = 1024;

    private final Abi abi = Abi.loaded();
    private final ForeignCaller caller = new ForeignCaller();
    private final NativeBytes handle = new NativeBytes(Long.BYTES);
    private final NativeBytes number = new NativeBytes(Integer.BYTES);
    private final NativeBytes scratch = new NativeBytes(SCRATCH_BYTES);
    private final Function send = function("MPI_Isend", POINTER, INT, abi.handle, INT, INT, abi.handle, POINTER);
    private final Function receive = function("MPI_Irecv", POINTER, INT, abi.handle, INT, INT, abi.handle, POINTER);
    private final Function test = function("MPI_Test", POINTER, POINTER, POINTER);
    private final Function probe = function("MPI_Iprobe", INT, INT, abi.handle, POINTER, POINTER);

    /** The thread that starts MPI must end it, so this one does nothing else. As a daemon it outlasts the shutdown. */
    private final Executor mainThread = Executors.newSingleThreadExecutor(new Daemons("heddle-mpi-main"));

    private int openRequests;
    private boolean ended;

    private record Function(String name, ForeignFunction address) {}

    /** What differs between the two binary interfaces: Open MPI's handles are addresses, and MPICH's are numbers. */
    private record Abi(CType handle, long world, long bytes, int anySource) {
        static Abi loaded() {
            Pointer world = Loader.addressof("ompi_mpi_comm_world");
            return world == null
                    ? new Abi(INT, 0x44000000, 0x4c00010d, -2)
                    : new Abi(
                            POINTER,
                            world.address(),
                            Loader.addressof("ompi_mpi_byte").address(),
                            -1);
        }
    }

    /** Joins the job, which a process can do once. */
    Mpi() {
        callOnMainThread(
                function("MPI_Init_thread", POINTER, POINTER, INT, POINTER), 0, 0, THREAD_SERIALIZED, number.address());
        if (number() < THREAD_SERIALIZED) {
            throw MpiLibrary.unavailable("This MPI was built without threads: it lacks MPI_THREAD_SERIALIZED");
        }
    }

    synchronized int rank() {
        call(function("MPI_Comm_rank", abi.handle, POINTER), abi.world, number.address());
        return number();
    }

    synchronized int size() {
        call(function("MPI_Comm_size", abi.handle, POINTER), abi.world, number.address());
        return number();
    }

    synchronized String host() {
        call(function("MPI_Get_processor_name", POINTER, POINTER), scratch.address(), number.address());
        return scratch.text(0);
    }

    /** Asks an extension that takes nothing. A library that lacks it says no. */
    synchronized boolean says(String query) {
        return ForeignFunction.find(query, INT, List.of())
                .filter(function -> (int) caller.call(function) != 0)
                .isPresent();
    }

    int anySource() {
        return abi.anySource;
    }

    /** Returns a request. The caller keeps the bytes reachable until that {@linkplain #isDone is done}. */
    synchronized long send(long address, int length, int process, int tag) {
        return start(send, address, length, process, tag);
    }

    synchronized long receive(long address, int length, int process, int tag) {
        return start(receive, address, length, process, tag);
    }

    /** Also moves all messages on. Once it says yes, the request is gone. */
    synchronized boolean isDone(long request) {
        handle.buffer().putLong(0, request);
        call(test, handle.address(), number.address(), scratch.address());
        openRequests -= number() != 0 ? 1 : 0;
        return number() != 0;
    }

    synchronized boolean hasMessage(int tag) {
        call(probe, abi.anySource, tag, abi.world, number.address(), scratch.address());
        return number() != 0;
    }

    /** Leaves the job in order if it has gone well and no message is under way, and else ends all its processes. */
    synchronized void end(boolean wentWell) {
        if (wentWell && openRequests == 0) {
            callOnMainThread(function("MPI_Finalize"));
        } else {
            call(function("MPI_Abort", abi.handle, INT), abi.world, 1);
        }
        ended = true;
    }

    private long start(Function function, long address, int length, int process, int tag) {
        call(function, address, length, abi.bytes, process, tag, abi.world, handle.address());
        openRequests++;
        return handle.buffer().getLong(0);
    }

    private int number() {
        return number.buffer().getInt(0);
    }

    private void callOnMainThread(Function function, long... arguments) {
        try {
            CompletableFuture.runAsync(() -> call(function, arguments), mainThread)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void call(Function function, long... arguments) {
        if (ended) {
            throw new IllegalStateException("This process has left its MPI job, since the JVM is shutting down");
        }
        int error = (int) caller.call(function.address, arguments);
        if (error != 0) {
            throw new IllegalStateException(function.name + " failed with error " + error);
        }
    }

    private static Function function(String name, CType... parameters) {
        return new Function(
                name,
                ForeignFunction.find(name, INT, List.of(parameters))
                        .orElseThrow(() -> MpiLibrary.unavailable("The MPI library has no function " + name)));
    }
}

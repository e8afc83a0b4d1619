package dev.heddle.runtime.backend;

import java.util.List;

/** Finds and opens the devices of one kind. Nothing native is loaded before a method other than {@link #kind}. */
public interface DeviceProvider {
    /** The name without an ordinal, such as {@code cuda}. */
    String kind();

    /** False where it is plain, with nothing native loaded, that no candidate may be picked automatically. */
    default boolean mayHaveAutomatic() {
        return true;
    }

    /**
     * The devices of this kind, in the order of their ordinals.
     *
     * @throws DeviceUnavailableException if there are none, with the reason
     */
    List<Candidate> candidates();

    /**
     * Opens a device independent of any other.
     *
     * @throws DeviceUnavailableException if there is no such device or it cannot be used
     */
    Backend open(int ordinal);

    /**
     * Opens a device that the user has not named.
     *
     * @throws DeviceUnavailableException also if one of the program's kernels cannot run on it
     */
    default Backend openForProgram(int ordinal) {
        return open(ordinal);
    }

    /**
     * Opens a device for one of several processes, so that they do not crowd each other.
     *
     * @param sharers how many processes run on the very processors that this one does
     */
    default Backend openShare(int ordinal, int sharers) {
        return open(ordinal);
    }

    /**
     * A device that could be opened.
     *
     * @param name what {@code Device.open} takes, such as {@code cuda:0}
     * @param automatic whether it may be picked when the user names no device
     */
    record Candidate(String name, int ordinal, boolean automatic) {}
}

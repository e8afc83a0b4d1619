package dev.heddle.runtime.mpi;

import dev.heddle.runtime.mpi.link.World;

/** What one process brings to a device: its link to the others and its own device. */
record Node(World world, LocalDevice local, MpiSettings settings) {
    int rank() {
        return world.rank();
    }

    int processes() {
        return world.size();
    }
}

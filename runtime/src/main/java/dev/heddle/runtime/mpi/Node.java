package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.mpi.link.World;

/** What one process brings to a device: its link to the others and its own device. */
record Node(World world, Agreement agreement, Backend local, MpiSettings settings) {
    int rank() {
        return world.rank();
    }

    int processes() {
        return world.size();
    }

    /** A dense grid on its own device, which may hold anything. */
    View allocate(ElementType type, int... shape) {
        return View.dense(local.allocate(type, shape, false), shape);
    }
}

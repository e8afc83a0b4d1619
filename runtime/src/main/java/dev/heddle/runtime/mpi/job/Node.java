package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.mpi.link.World;
import java.util.Optional;

/**
 * What one process brings to a device: its link to the others and its own device.
 *
 * @param direct the addresses of that device's memory, if MPI takes them
 */
public record Node(
        World world,
        Agreement agreement,
        Backend local,
        MpiSettings settings,
        Optional<Addresses> direct,
        Leftovers leftovers) {
    public int rank() {
        return world.rank();
    }

    public int processes() {
        return world.size();
    }

    /** Between grids on its own device, of which one is likely to be a thin face. */
    public void copy(View source, View target) {
        direct.ifPresentOrElse(addresses -> addresses.copyBox(source, target), () -> local.copy(source, target));
    }

    /** A dense grid on its own device, which may hold anything. */
    public View allocate(ElementType type, int... shape) {
        return View.dense(local.allocate(type, shape, false), shape);
    }
}

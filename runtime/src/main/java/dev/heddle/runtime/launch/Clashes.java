package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Overlap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether a launch would write cells that it has yet to read. Most have no grid twice, and cost it nothing. */
final class Clashes {
    private final Backend backend;
    private final Launch launch;
    private final KernelDescriptor kernel;
    private final int steps;
    private @Nullable CellsRead cells;

    /** The back end hears of each clash that is found, since the caller answers it with a copy. */
    Clashes(Backend backend, Launch launch, int steps) {
        this.backend = backend;
        this.launch = launch;
        this.kernel = launch.descriptor();
        this.steps = steps;
    }

    /** Whether any array is read in a box of an output, other than by the element that writes the cell. */
    boolean withOutput(View output, Box written) {
        for (int array = 0; array < launch.arrays().size(); array++) {
            View input = launch.arrays().get(array);
            if (Overlap.isPossible(input, output)) {
                boolean inPlace = input.sameCells(output);
                boolean onlyOwnCell = kernel.arrays().get(array).access() == Access.OWN_CELL
                        && (kernel.kind().isStencilOrSweep() || kernel.kind().isScan());
                if (!(inPlace && onlyOwnCell)
                        && isRead(
                                array,
                                output.slice(written),
                                inPlace && kernel.kind().isStencilOrSweep())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The same for all the outputs of a stencil, which are the components of one grid. */
    boolean withComponents() {
        return launch.outputs().stream().anyMatch(output -> output != null && withOutput(output, launch.space()));
    }

    /** Whether an array is read in a state that is not its own. Steps may use all of a state, not only the index space. */
    boolean withStates(int array) {
        for (int result = 0; result < launch.outputs().size(); result++) {
            View state = launch.outputs().get(result);
            if (state != null
                    && kernel.resultFor(array) != result
                    && Overlap.isPossible(launch.arrays().get(array), state)
                    && isRead(array, state, false)) {
                return true;
            }
        }
        return false;
    }

    private boolean isRead(int array, View among, boolean besidesOwnCell) {
        if (kernel.arrays().get(array).access() == Access.NONE) {
            return false;
        } else if (cells == null) {
            cells = new CellsRead(launch, steps);
        }
        List<Footprint.Read> reads = kernel.footprint().reads();
        for (int number = 0; number < reads.size(); number++) {
            Footprint.Read read = reads.get(number);
            if (read.array() == array
                    && cells.meets(read, among)
                    && !(besidesOwnCell && kernel.footprint().isAtOwnCell(read))) {
                backend.noteOverlap(launch.kernel(), read);
                return true;
            }
        }
        return false;
    }
}

package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;

/**
 * Takes the place of an output that a call would change under its own reads. So the detour costs as much as the call
 * writes, however much it reads.
 *
 * @param written the cells of the output that the call writes
 * @param memory a dense grid
 * @param view subscripted as the output is; only the written rows need exist
 */
record StandIn(View output, Box written, View memory, View view) {
    static StandIn of(View output, Box written, Backend backend, Allocator allocator) {
        int[] shape = output.shape();
        // Few sizes arise, so memory is used again. Only in a grid of the same shape do processes each keep their
        // own rows, or can the two trade their memory.
        long rows = backend.processes() > 1 || written.extent(0) > shape[0] / 2
                ? shape[0]
                : Long.highestOneBit(2L * written.extent(0) - 1);
        int firstRow = rows < shape[0] ? written.lower(0) : 0;
        shape[0] = (int) Math.min(rows, shape[0]);
        View memory = allocator.allocate(output.type(), shape, false);
        View whole = View.dense(memory.storage(), output.shape());
        return new StandIn(output, written, memory, whole.at(memory.storage(), -firstRow * whole.stride(0)));
    }
}

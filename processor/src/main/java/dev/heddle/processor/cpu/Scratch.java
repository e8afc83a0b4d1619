package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.List;

/** Shares out the calling thread's scratch memory. A JVM thread may have too little stack for arrays. */
final class Scratch {
    private static final int LINE_LONGS = Lanewise.VECTOR_BYTES / Long.BYTES;

    private final Parameters parameters;
    /** It starts with room for the {@link #fixedInt}, and ends with as much as aligning the rest may take. */
    private int longs = LINE_LONGS;

    Scratch(Parameters parameters) {
        this.parameters = parameters;
    }

    /** Room for so many values, which starts on a cache line and holds anything at first. */
    Run take(List<Type> types, int values) {
        return Run.of(types, i -> memory(types.get(i)), i -> {
            int bytes = types.get(i).bytes();
            long start = (long) longs * Long.BYTES / bytes;
            longs = Math.addExact(
                    longs, (values * bytes + Lanewise.VECTOR_BYTES - 1) / Lanewise.VECTOR_BYTES * LINE_LONGS);
            return plus(times(parameters.get(Argument.Kind.SCRATCH_OFFSET), Long.BYTES / bytes), Const.of(start));
        });
    }

    /** The one cell that keeps its value from call to call. */
    Run fixedInt() {
        return Run.of(List.of(Type.INT), i -> memory(Type.INT), i -> Const.of(0L));
    }

    int longs() {
        return longs + LINE_LONGS;
    }

    @SuppressWarnings("EnumOrdinal") // It only tells the views of one memory apart.
    private Memory memory(Type type) {
        return parameters.memory(Argument.Kind.SCRATCH, type.ordinal(), 0, type);
    }
}

package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.List;

/** Shares out the calling thread's scratch memory. A JVM thread may have too little stack for arrays. */
final class Scratch {
    private final Parameters parameters;
    private int longs;

    Scratch(Parameters parameters) {
        this.parameters = parameters;
    }

    /** Room for so many values, which holds anything at first. */
    Run take(List<Type> types, int values) {
        return Run.of(types, i -> memory(types.get(i)), i -> {
            int bytes = types.get(i).bytes();
            long start = (long) longs * Long.BYTES / bytes;
            longs = Math.addExact(longs, (values * bytes + Long.BYTES - 1) / Long.BYTES);
            return Const.of(start);
        });
    }

    int longs() {
        return longs;
    }

    @SuppressWarnings("EnumOrdinal") // It only tells the views of one memory apart.
    private Memory memory(Type type) {
        return parameters.memory(Argument.Kind.SCRATCH, type.ordinal(), 0, type);
    }
}

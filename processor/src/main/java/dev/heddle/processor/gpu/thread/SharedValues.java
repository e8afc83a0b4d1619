package dev.heddle.processor.gpu.thread;

import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.storeCell;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Words;
import java.util.List;
import java.util.stream.IntStream;

/** Values of several components in shared memory. One cell in 33 is padding, which spreads strided accesses over the banks. */
public final class SharedValues {
    private static final int BANKS = 32;

    private final Builder code;
    private final List<Type> types;
    private final List<Memory> components;

    public SharedValues(Builder code, String name, List<Type> types, int count) {
        this.code = code;
        this.types = types;
        this.components = types.stream()
                .map(type -> Memory.shared(name, Words.type(type), padded(count)))
                .toList();
    }

    public static int padded(int count) {
        return count + count / BANKS;
    }

    public List<Expr> get(Expr position) {
        Expr cell = cell(position);
        return IntStream.range(0, types.size())
                .mapToObj(i -> Words.fromWord(types.get(i), loadCell(code, components.get(i), cell)))
                .toList();
    }

    public void put(Expr position, List<? extends Expr> value) {
        Expr cell = cell(position);
        for (int i = 0; i < types.size(); i++) {
            storeCell(code, components.get(i), cell, Words.toWord(value.get(i)));
        }
    }

    private Expr cell(Expr position) {
        return code.let("cell", plus(position, shiftedDown(position, Const.of(log2(BANKS)))));
    }
}

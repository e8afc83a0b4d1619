package dev.heddle.processor.gpu.thread;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.ir.Exprs.shiftRight;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads and stores an aligned run of cells at once. Narrow cells travel packed in {@code int}s, lowest byte first. */
public final class Vectors {
    public static final int BYTES = 16;

    private Vectors() {}

    /** The length at which a vector of the widest of these types is full. */
    public static int length(Stream<Type> types) {
        return BYTES / types.mapToInt(Type::bytes).max().orElse(BYTES);
    }

    public static boolean isWorthwhile(Type type, int length) {
        return length > 1 && length * type.bytes() >= Integer.BYTES;
    }

    /** The cells, as expressions that unpack what was loaded only where they are used. */
    public static List<Expr> load(Builder code, Type type, Memory memory, Expr index, int length) {
        return cells(type, loadWords(code, type, memory, index, length));
    }

    /** The cells as they travel. */
    public static List<Var> loadWords(Builder code, Type type, Memory memory, Expr index, int length) {
        int perWord = perWord(type);
        List<Var> words = Stream.generate(() -> Var.value(memory.name(), perWord > 1 ? Type.INT : type))
                .limit(length / perWord)
                .toList();
        code.add(new LoopStmt.Load(words, memory, index));
        return words;
    }

    public static List<Expr> cells(Type type, List<? extends Expr> words) {
        int perWord = perWord(type);
        if (perWord == 1) {
            return List.copyOf(words);
        }
        return IntStream.range(0, words.size() * perWord)
                .mapToObj(i -> Words.fromWord(type, shiftRight(words.get(i / perWord), place(type, i))))
                .toList();
    }

    /** Puts a cell into a vector's words, at a position that is not its first.  */
    public static void replace(Builder code, List<Var> words, Expr position, Expr cell) {
        Type type = cell.type();
        int perWord = perWord(type);
        Expr holder = code.share("word", shiftedDown(position, Const.of(log2(perWord))));
        Expr place = code.let("place", times(and(position, Const.of(perWord - 1)), type.bytes() * Byte.SIZE));
        for (int i = perWord == 1 ? 1 : 0; i < words.size(); i++) {
            Var word = words.get(i);
            Expr changed = perWord == 1
                    ? cell
                    : or(
                            and(word, not(shiftLeft(Words.fieldMask(type), place))),
                            shiftLeft(Words.toField(cell), place));
            code.assign(word, select(equal(holder, Const.of(i)), changed, word));
        }
    }

    public static void store(Builder code, Memory memory, Expr index, List<Expr> cells) {
        Type type = cells.get(0).type();
        if (!isWorthwhile(type, cells.size())) {
            for (int i = 0; i < cells.size(); i++) {
                storeCell(code, memory, plus(index, i), Words.toCell(cells.get(i)));
            }
            return;
        }
        int perWord = perWord(type);
        List<Expr> words = new ArrayList<>();
        for (int first = 0; first < cells.size(); first += perWord) {
            words.add(
                    perWord == 1
                            ? cells.get(first)
                            : code.let("packed", packed(cells.subList(first, first + perWord))));
        }
        code.add(new LoopStmt.Store(memory, index, words));
    }

    private static Expr packed(List<Expr> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(i -> shiftLeft(
                        Words.toField(cells.get(i)), place(cells.get(i).type(), i)))
                .reduce(ZERO, Exprs::or);
    }

    private static int perWord(Type type) {
        return Math.max(1, Integer.BYTES / type.bytes());
    }

    private static Const place(Type type, int cell) {
        return Const.of(cell % perWord(type) * type.bytes() * Byte.SIZE);
    }
}

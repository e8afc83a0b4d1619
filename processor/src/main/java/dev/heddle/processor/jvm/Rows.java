package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.constant;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;

/** What the methods that compute a {@link Row} or fold a {@link Strip} have in common. */
final class Rows {
    static final Local ROW = new Local("row", Row.class);

    /** The position in the row. */
    static final Local I = new Local("i", int.class);

    private static final Local FAULT = new Local("fault", KernelFault.class);

    private Rows() {}

    /** The cells of one component of a strip, which is a parameter or a field. */
    static Value array(JvmMethod method, Value strip, int component, Type type) {
        return method.fetch(
                name(strip) + component,
                strip.field("arrays").at(number(component)).as(arrayOf(type)));
    }

    /** The cell that lies the sum of some distances beyond the start of a component. */
    static Value cell(JvmMethod method, Value strip, int component, Type type, Value... distances) {
        Value array = array(method, strip, component, type);
        Value position =
                method.fetch(name(strip) + "At" + component, strip.field("at").at(number(component)));
        for (Value distance : distances) {
            position = position.plus(distance);
        }
        return array.at(position);
    }

    /** Counts {@link #I} from 0. */
    static void upTo(JvmMethod method, Value count, Runnable body) {
        method.declare(I, number(0));
        method.count(I, I.isLess(count), 1, body);
    }

    /** Writes some statements, and tells their failure where in its row the element is. */
    static void atPosition(JvmMethod method, Value position, List<Stmt> statements, Runnable write) {
        if (Walk.any(statements, statement -> statement.failure() != null)) {
            method.rethrow(FAULT, FAULT.call("atPosition", position), write);
        } else {
            write.run();
        }
    }

    static Value elementType(Type type) {
        return constant(ElementType.valueOf(type.name()));
    }

    private static String name(Value strip) {
        return strip instanceof Value.Field field ? field.name() : ((Local) strip).name();
    }
}

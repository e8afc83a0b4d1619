package formulas;

import dev.heddle.annotations.KernelLibrary;
import java.util.function.DoubleUnaryOperator;

@KernelLibrary
public class Optics {
    public enum Glass {
        CROWN(1.5), FLINT(2.0);

        public final double index;

        Glass(double index) {
            this.index = index;
        }
    }

    public static double mean(DoubleUnaryOperator f, double from, double to) {
        if (to < from) {
            throw new IllegalArgumentException("the interval is reversed");
        }
        return (f.applyAsDouble(from) + f.applyAsDouble(to)) / 2;
    }
}

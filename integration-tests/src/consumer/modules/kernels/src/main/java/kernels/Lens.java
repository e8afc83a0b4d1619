package kernels;

import dev.heddle.annotations.*;
import formulas.Optics;

public class Lens {
    @Reduce(Op.SUM)
    static double path(double[] depth, Optics.Glass glass, @Index int i) {
        return Optics.mean(z -> z * glass.index, 0, depth[i]);
    }
}

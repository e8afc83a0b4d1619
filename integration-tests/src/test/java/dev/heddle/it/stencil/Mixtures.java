package dev.heddle.it.stencil;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Kernels without loops whose types and branches have vector code convert lanes and masks. */
@SuppressWarnings("IdentityBinaryExpression") // That is how a kernel may ask for NaN.
final class Mixtures {
    record Mixed(
            float real, double precise, long large, int whole, short small, char letter, byte tiny, boolean flag) {}

    record Narrow(byte tiny, char letter, boolean flag) {}

    private Mixtures() {}

    @Stencil
    static Mixed mixed(
            float[] f, double[] d, long[] l, int[] n, short[] s, char[] c, byte[] b, boolean[] z, @Index int i) {
        boolean either = (f[i] < d[i]) ^ (l[i] >= n[i]);
        float real = z[i] ? Math.min(f[i], -(float) d[i]) : c[i] > s[i] ? Math.abs(f[i]) / b[i] : (float) n[i];
        double precise = !(f[i] >= 0) ? Math.max(d[i], f[i]) : Math.sqrt(d[i]) - c[i];
        return new Mixed(
                real,
                precise,
                d[i] != d[i] ? l[i] * n[i] : (l[i] >> 9) - c[i] + b[i],
                either ? n[i] >>> b[i] : (int) l[i] + Math.abs(n[i]) + i,
                (short) (f[i] == 0 ? -s[i] : c[i] << 3),
                (char) (z[i] != either ? b[i] : ~c[i]),
                (byte) (l[i] < 0 ? l[i] : Math.min(s[i], c[i])),
                z[i] ? either : d[i] <= 0.5 || b[i] == -1);
    }

    /** With no 8-byte type, it has more lanes. */
    @Stencil
    static Narrow narrow(float[] f, char[] c, byte[] b, boolean[] z, @Index int i) {
        boolean bright = c[i] > 0x7fff || f[i] > b[i];
        return new Narrow(
                (byte) (bright ? c[i] >> 8 : b[i] >>> 1), (char) (z[i] ? c[i] + b[i] : c[i] >>> 3), bright == z[i]);
    }
}

package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/** Written by {@code scripts/derive-constants}. */
@KernelLibrary
final class FloatPolynomials {
    private FloatPolynomials() {}

    /** (exp(r) - 1 - r) / r^2, where x is r. The fit adds a relative error of 2^-28.2. */
    static float exp(float x) {
        float terms1to2 = 0x1.55549p-3f + x * 0x1.5558a4p-5f;
        float terms3to4 = 0x1.123aecp-7f + x * 0x1.6a5c98p-10f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        return 0x1.fffffcp-2f + x * terms1to4;
    }

    /** The same, for the smaller results of expm1. The fit adds a relative error of 2^-30.9. */
    static float expm1(float x) {
        float terms1to2 = 0x1.555554p-3f + x * 0x1.5554eep-5f;
        float terms3to4 = 0x1.111306p-7f + x * 0x1.6d45fap-10f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        float x4 = x2 * x2;
        float terms1to5 = terms1to4 + x4 * 0x1.9e0dd4p-13f;
        return 0x1.0p-1f + x * terms1to5;
    }

    /** 2 (atanh(s) - s) / s^3, where x is s^2. The fit adds a relative error of 2^-30.2. */
    static float log(float x) {
        float terms1to2 = 0x1.995eb2p-2f + x * 0x1.31e6ep-2f;
        return 0x1.55557ap-1f + x * terms1to2;
    }

    /** (3 atanh(s) - 3 s - s^3) / s^5, where x is s^2. The fit adds a relative error of 2^-37.1. */
    static float pow(float x) {
        return 0x1.3331c4p-1f + x * 0x1.bae0c2p-2f;
    }

    /** (sin(r) - r) / r^3, where x is r^2. The fit adds a relative error of 2^-27.8. */
    static float sin(float x) {
        float terms1to2 = 0x1.1106ep-7f + x * -0x1.9929ccp-13f;
        return -0x1.555544p-3f + x * terms1to2;
    }

    /** (cos(r) - 1) / r^2, where x is r^2. The fit adds a relative error of 2^-33.0. */
    static float cos(float x) {
        float terms1to2 = 0x1.55554ap-5f + x * -0x1.6c0c26p-10f;
        float x2 = x * x;
        float terms1to3 = terms1to2 + x2 * 0x1.99e71cp-16f;
        return -0x1.0p-1f + x * terms1to3;
    }

    /** (atan(t) - t) / t^3, where x is t^2. The fit adds a relative error of 2^-28.5. */
    static float atan(float x) {
        float terms1to2 = 0x1.9991ecp-3f + x * -0x1.242118p-3f;
        float terms3to4 = 0x1.c0944p-4f + x * -0x1.582534p-4f;
        float terms5to6 = 0x1.da98ecp-5f + x * -0x1.fe756ap-6f;
        float terms7to8 = 0x1.65487p-7f + x * -0x1.d58efap-10f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        float terms5to8 = terms5to6 + x2 * terms7to8;
        float x4 = x2 * x2;
        float terms1to8 = terms1to4 + x4 * terms5to8;
        return -0x1.55553ep-2f + x * terms1to8;
    }

    /** (tanh(t) - t) / t^3, where x is t^2. The fit adds a relative error of 2^-30.4. */
    static float tanh(float x) {
        float terms1to2 = 0x1.110f52p-3f + x * -0x1.b9bb3cp-5f;
        float terms3to4 = 0x1.617fecp-6f + x * -0x1.02972cp-7f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        float x4 = x2 * x2;
        float terms1to5 = terms1to4 + x4 * 0x1.f2553ep-10f;
        return -0x1.55555p-2f + x * terms1to5;
    }

    /** erf(t) / t - 1, where x is t^2. The fit adds a relative error of 2^-29.3. */
    static float erf(float x) {
        float terms1to2 = -0x1.81273ep-2f + x * 0x1.ce2cf2p-4f;
        float terms3to4 = -0x1.b7f88cp-6f + x * 0x1.54017p-8f;
        float terms5to6 = -0x1.a3d7ecp-11f + x * 0x1.4916f2p-14f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        float x4 = x2 * x2;
        float terms1to6 = terms1to4 + x4 * terms5to6;
        return 0x1.06eba8p-3f + x * terms1to6;
    }

    /** log(erfc(1 + x)). The fit adds a relative error of 2^-26.7. */
    static float logErfc(float x) {
        float terms1to2 = -0x1.51c9a2p1f + x * -0x1.afadbp-1f;
        float terms3to4 = -0x1.540858p-5f + x * 0x1.45e5dep-7f;
        float terms5to6 = -0x1.f70548p-10f + x * 0x1.03e3ap-12f;
        float x2 = x * x;
        float terms1to4 = terms1to2 + x2 * terms3to4;
        float terms5to7 = terms5to6 + x2 * -0x1.e8d772p-17f;
        float x4 = x2 * x2;
        float terms1to7 = terms1to4 + x4 * terms5to7;
        return -0x1.d97fcp0f + x * terms1to7;
    }
}

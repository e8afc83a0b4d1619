package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/** Written by {@code scripts/derive-constants}. */
@KernelLibrary
final class FloatConstants {
    // The nearest to each.
    static final float LOG2_E = 0x1.715476p0f;
    static final float SQRT_HALF = 0x1.6a09e6p-1f;
    static final float FOURTH_ROOT_OF_HALF = 0x1.ae89fap-1f;
    static final float TWO_OVER_PI = 0x1.45f306p-1f;
    static final float HALF_PI = 0x1.921fb6p0f;
    static final float HALF_PI_REST = -0x1.777a5cp-25f;

    // log(2) in two parts. The first times any exponent is exact.
    static final float LN2_1 = 0x1.62e4p-1f;
    static final float LN2_2 = 0x1.7f7d1cp-20f;

    // log(2), as half a float's digits and the rest.
    static final float LN2_HIGH = 0x1.62ep-1f;
    static final float LN2_LOW = 0x1.0bfbe8p-15f;

    // 2 / (3 log(2)), as half a float's digits and the rest.
    static final float TWO_THIRDS_LOG2_E_HIGH = 0x1.ec8p-1f;
    static final float TWO_THIRDS_LOG2_E_LOW = -0x1.ec478cp-14f;

    // sqrt(2) to half a float's digits, and its binary logarithm less 1/2.
    static final float SHORT_SQRT2 = 0x1.6ap0f;
    static final float SHORT_SQRT2_LOG_REST = -0x1.4332bep-13f;

    // pi/2 in four parts. The first three times a whole number below 2^12 are exact.
    static final float HALF_PI_1 = 0x1.922p0f;
    static final float HALF_PI_2 = -0x1.2cp-18f;
    static final float HALF_PI_3 = 0x1.11p-26f;
    static final float HALF_PI_4 = 0x1.68c234p-39f;

    // Angles below this hold pi/2 fewer times than that.
    static final float LARGE_ANGLE = 0x1.8p12f;

    // pi/4 times 2^63.
    static final long QUARTER_PI_FIXED = 0x6487ed5110b4611aL;

    // The bits of 1 / (2 pi), from the 64 before the point.
    static final long[] TURNS_PER_RADIAN = {
        0x0000000000000000L, 0x28be60db9391054aL, 0x7f09d5f47d4d3770L, 0x36d8a5664f10e410L, 0x7f9458eaf7aef158L,
    };

    private FloatConstants() {}
}

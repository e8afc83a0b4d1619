package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/** Written by {@code scripts/derive-constants}. */
@KernelLibrary
final class DoubleConstants {
    // The nearest to each.
    static final double LOG2_E = 0x1.71547652b82fep0;
    static final double SQRT_HALF = 0x1.6a09e667f3bcdp-1;
    static final double FOURTH_ROOT_OF_HALF = 0x1.ae89f995ad3adp-1;
    static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;
    static final double HALF_PI = 0x1.921fb54442d18p0;
    static final double HALF_PI_REST = 0x1.1a62633145c07p-54;

    // log(2) in two parts. The first times any exponent is exact.
    static final double LN2_1 = 0x1.62e42fefa38p-1;
    static final double LN2_2 = 0x1.ef35793c7673p-45;

    // log(2), as half a double's digits and the rest.
    static final double LN2_HIGH = 0x1.62e43p-1;
    static final double LN2_LOW = -0x1.05c610ca86c39p-29;

    // 2 / (3 log(2)), as half a double's digits and the rest.
    static final double TWO_THIRDS_LOG2_E_HIGH = 0x1.ec709ep-1;
    static final double TWO_THIRDS_LOG2_E_LOW = -0x1.e2fe0145b01f5p-28;

    // sqrt(2) to half a double's digits, and its binary logarithm less 1/2.
    static final double SHORT_SQRT2 = 0x1.6a09e68p0;
    static final double SHORT_SQRT2_LOG_REST = 0x1.8883f0b4a9f69p-28;

    // pi/2 in four parts. The first three times a whole number below 2^22 are exact.
    static final double HALF_PI_1 = 0x1.921fb544p0;
    static final double HALF_PI_2 = 0x1.0b462p-34;
    static final double HALF_PI_3 = -0x1.cb3b399cp-55;
    static final double HALF_PI_4 = -0x1.747f23e32ed7p-87;

    // Angles below this hold pi/2 fewer times than that.
    static final double LARGE_ANGLE = 0x1.8p22;

    // pi/2, as half a double's digits and the rest.
    static final double HALF_PI_HIGH = 0x1.921fb58p0;
    static final double HALF_PI_LOW = -0x1.dde973dcb3b3ap-27;

    // The bits of 1 / (2 pi), from the 64 before the point.
    static final long[] TURNS_PER_RADIAN = {
        0x0000000000000000L,
        0x28be60db9391054aL,
        0x7f09d5f47d4d3770L,
        0x36d8a5664f10e410L,
        0x7f9458eaf7aef158L,
        0x6dc91b8e909374b8L,
        0x01924bba82746487L,
        0x3f877ac72c4a69cfL,
        0xba208d7d4baed121L,
        0x3a671c09ad17df90L,
        0x4e64758e60d4ce7dL,
        0x272117e2ef7e4a0eL,
        0xc7fe25fff7816603L,
        0xfbcbc462d6829b47L,
        0xdb4d9fb3c9f2c26dL,
        0xd3d18fd9a797fa8bL,
        0x5d49eeb1faf97c5eL,
        0xcf41ce7de294a4baL,
        0x9afed7ec47e35742L,
        0x1580cc11bf1edaeaL,
    };

    private DoubleConstants() {}
}

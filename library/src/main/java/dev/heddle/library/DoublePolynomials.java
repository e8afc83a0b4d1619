package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/** Written by {@code scripts/derive-constants}. */
@KernelLibrary
final class DoublePolynomials {
    private DoublePolynomials() {}

    /** (exp(r) - 1 - r) / r^2, where x is r. The fit adds a relative error of 2^-57.9. */
    static double exp(double x) {
        double terms1to2 = 0x1.55555555554fcp-3 + x * 0x1.555555555064bp-5;
        double terms3to4 = 0x1.11111111271fcp-7 + x * 0x1.6c16c1849dca9p-10;
        double terms5to6 = 0x1.a01a012e19ff9p-13 + x * 0x1.a01998dbf90acp-16;
        double terms7to8 = 0x1.71df1bedc9b34p-19 + x * 0x1.28ae87d7bb582p-22;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        double x8 = x4 * x4;
        double terms1to9 = terms1to8 + x8 * 0x1.ad8ff7575bdcbp-26;
        return 0x1.000000000000ap-1 + x * terms1to9;
    }

    /** The same, for the smaller results of expm1. The fit adds a relative error of 2^-61.5. */
    static double expm1(double x) {
        double terms1to2 = 0x1.5555555555559p-3 + x * 0x1.555555555554dp-5;
        double terms3to4 = 0x1.111111110f63ap-7 + x * 0x1.6c16c16c1ab06p-10;
        double terms5to6 = 0x1.a01a01b016014p-13 + x * 0x1.a01a018e14d04p-16;
        double terms7to8 = 0x1.71ddf7d0a836fp-19 + x * 0x1.27e5130baec39p-22;
        double terms9to10 = 0x1.af5fb1c94bbf7p-26 + x * 0x1.1f1ac1bd6a5e6p-29;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        double x8 = x4 * x4;
        double terms1to10 = terms1to8 + x8 * terms9to10;
        return 0x1.0p-1 + x * terms1to10;
    }

    /** 2 (atanh(s) - s) / s^3, where x is s^2. The fit adds a relative error of 2^-59.4. */
    static double log(double x) {
        double terms1to2 = 0x1.999999997f3ffp-2 + x * 0x1.2492494286bf3p-2;
        double terms3to4 = 0x1.c71c5186dec65p-3 + x * 0x1.74665b62eae31p-3;
        double terms5to6 = 0x1.399eb265f9005p-3 + x * 0x1.2f257efd740b3p-3;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double x4 = x2 * x2;
        double terms1to6 = terms1to4 + x4 * terms5to6;
        return 0x1.5555555555594p-1 + x * terms1to6;
    }

    /** (3 atanh(s) - 3 s - s^3) / s^5, where x is s^2. The fit adds a relative error of 2^-74.9. */
    static double pow(double x) {
        double terms1to2 = 0x1.b6db6db6e1da6p-2 + x * 0x1.555555444bd1p-2;
        double terms3to4 = 0x1.1745e7919d8e3p-2 + x * 0x1.d87f5a2c457c7p-3;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double x4 = x2 * x2;
        double terms1to5 = terms1to4 + x4 * 0x1.a3fd9d9954cf6p-3;
        return 0x1.333333333332cp-1 + x * terms1to5;
    }

    /** (sin(r) - r) / r^3, where x is r^2. The fit adds a relative error of 2^-57.9. */
    static double sin(double x) {
        double terms1to2 = 0x1.111111110f739p-7 + x * -0x1.a01a019beaec5p-13;
        double terms3to4 = 0x1.71de35571f5afp-19 + x * -0x1.ae5e4d479f93dp-26;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double x4 = x2 * x2;
        double terms1to5 = terms1to4 + x4 * 0x1.5d8be67a6c1bfp-33;
        return -0x1.5555555555548p-3 + x * terms1to5;
    }

    /** (cos(r) - 1) / r^2, where x is r^2. The fit adds a relative error of 2^-63.6. */
    static double cos(double x) {
        double terms1to2 = 0x1.5555555555549p-5 + x * -0x1.6c16c16c14c66p-10;
        double terms3to4 = 0x1.a01a019c3deaap-16 + x * -0x1.27e4f7bc78487p-22;
        double terms5to6 = 0x1.1ee9ba8e33feap-29 + x * -0x1.8f9670651090bp-37;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double x4 = x2 * x2;
        double terms1to6 = terms1to4 + x4 * terms5to6;
        return -0x1.0p-1 + x * terms1to6;
    }

    /** (atan(t) - t) / t^3, where x is t^2. The fit adds a relative error of 2^-57.6. */
    static double atan(double x) {
        double terms1to2 = 0x1.99999999955bep-3 + x * -0x1.249249237f82p-3;
        double terms3to4 = 0x1.c71c717fd8d3fp-4 + x * -0x1.745d11af0ee03p-4;
        double terms5to6 = 0x1.3b1366a0ac95fp-4 + x * -0x1.110e51587f14p-4;
        double terms7to8 = 0x1.e1bba8942ab84p-5 + x * -0x1.ae5e7bd0585ep-5;
        double terms9to10 = 0x1.82daf4d367fd4p-5 + x * -0x1.59a44847a1b69p-5;
        double terms11to12 = 0x1.2c2eebb3b5391p-5 + x * -0x1.e9fbc21da22b8p-6;
        double terms13to14 = 0x1.683ed00248bbp-6 + x * -0x1.c79380cf98adep-7;
        double terms15to16 = 0x1.d7be40fce2013p-8 + x * -0x1.7a3eb95c0d7fcp-9;
        double terms17to18 = 0x1.b401dd1ed9dcep-11 + x * -0x1.3f3c4c3a888d5p-13;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double terms9to12 = terms9to10 + x2 * terms11to12;
        double terms13to16 = terms13to14 + x2 * terms15to16;
        double terms17to19 = terms17to18 + x2 * 0x1.bbf70ba1b16e1p-17;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        double terms9to16 = terms9to12 + x4 * terms13to16;
        double x8 = x4 * x4;
        double terms1to16 = terms1to8 + x8 * terms9to16;
        double x16 = x8 * x8;
        double terms1to19 = terms1to16 + x16 * terms17to19;
        return -0x1.5555555555526p-2 + x * terms1to19;
    }

    /** (tanh(t) - t) / t^3, where x is t^2. The fit adds a relative error of 2^-57.3. */
    static double tanh(double x) {
        double terms1to2 = 0x1.111111110e0a9p-3 + x * -0x1.ba1ba1b7ccaf8p-5;
        double terms3to4 = 0x1.664f48116a2fp-6 + x * -0x1.226e28970c899p-7;
        double terms5to6 = 0x1.d6d1f93ce4973p-9 + x * -0x1.7d8c95997e078p-10;
        double terms7to8 = 0x1.3495c0cd7c0a6p-11 + x * -0x1.ec7e2f0a8ee4fp-13;
        double terms9to10 = 0x1.71a0512d9e1b5p-14 + x * -0x1.c6214f7f7d8ap-16;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double terms9to11 = terms9to10 + x2 * 0x1.4229475ae2842p-18;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        double x8 = x4 * x4;
        double terms1to11 = terms1to8 + x8 * terms9to11;
        return -0x1.5555555555529p-2 + x * terms1to11;
    }

    /** erf(t) / t - 1, where x is t^2. The fit adds a relative error of 2^-56.0. */
    static double erf(double x) {
        double terms2to3 = 0x1.ce2f21a0408dp-4 + x * -0x1.b82ce311ee02fp-6;
        double terms4to5 = 0x1.565bccf7e16c7p-8 + x * -0x1.c02db0146dab3p-11;
        double terms6to7 = 0x1.f9a2b7505d68ap-14 + x * -0x1.f4ca1ffed1dcbp-17;
        double terms8to9 = 0x1.b97e4114f1a1dp-20 + x * -0x1.5bfe631ba8c58p-23;
        double terms10to11 = 0x1.d6e358e69f26fp-27 + x * -0x1.ab143768b9d56p-31;
        double x2 = x * x;
        double terms2to5 = terms2to3 + x2 * terms4to5;
        double terms6to9 = terms6to7 + x2 * terms8to9;
        double x4 = x2 * x2;
        double terms2to9 = terms2to5 + x4 * terms6to9;
        double x8 = x4 * x4;
        double terms2to11 = terms2to9 + x8 * terms10to11;
        return 0x1.06eba8214db68p-3 + x * (-0x1.812746b0379b2p-2 + x * terms2to11);
    }

    /** log(erfc(1 + x)). The fit adds a relative error of 2^-56.8. */
    static double logErfc(double x) {
        double terms1to2 = -0x1.51c9b0006c22ap1 + x * -0x1.afabc11a2a689p-1;
        double terms3to4 = -0x1.5477f09a528c1p-5 + x * 0x1.48c9d395f0988p-7;
        double terms5to6 = -0x1.033f5c00fb47ap-9 + x * 0x1.f1b0bb5c15746p-13;
        double terms7to8 = 0x1.b924fd6891228p-16 + x * -0x1.c842dad3f156ep-16;
        double terms9to10 = 0x1.445b821d3280ap-17 + x * -0x1.1d8974a9e2af5p-19;
        double terms11to12 = 0x1.b10e0de4716eap-23 + x * 0x1.0013c547f7a25p-24;
        double terms13to14 = -0x1.23ed1cf782082p-25 + x * 0x1.29f698a136433p-27;
        double terms15to16 = -0x1.71ca81362a7cp-30 + x * 0x1.0c4165d80f393p-33;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double terms9to12 = terms9to10 + x2 * terms11to12;
        double terms13to16 = terms13to14 + x2 * terms15to16;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        double terms9to16 = terms9to12 + x4 * terms13to16;
        double x8 = x4 * x4;
        double terms1to16 = terms1to8 + x8 * terms9to16;
        double x16 = x8 * x8;
        double terms1to17 = terms1to16 + x16 * -0x1.5ee63ae88abbfp-38;
        return -0x1.d97fbf27aa2a1p0 + x * terms1to17;
    }

    /** sin(pi v) / v, where x is v^2. The fit adds a relative error of 2^-54.5. */
    static double sinPi(double x) {
        double terms1to2 = -0x1.4abbce625be36p2 + x * 0x1.466bc67759df2p1;
        double terms3to4 = -0x1.32d2cce5d905p-1 + x * 0x1.50783464b017ep-4;
        double terms5to6 = -0x1.e3073eaaf1caep-8 + x * 0x1.e8ef500f6e40dp-12;
        double terms7to8 = -0x1.6ee64ed7cac58p-16 + x * 0x1.8bed8f7fa6901p-21;
        double x2 = x * x;
        double terms1to4 = terms1to2 + x2 * terms3to4;
        double terms5to8 = terms5to6 + x2 * terms7to8;
        double x4 = x2 * x2;
        double terms1to8 = terms1to4 + x4 * terms5to8;
        return 0x1.921fb54442d18p1 + x * terms1to8;
    }
}

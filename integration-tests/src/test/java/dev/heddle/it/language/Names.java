package dev.heddle.it.language;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Java names that mean something else in C, C++, CUDA, HIP or OpenCL, or in generated code, or that those cannot spell. */
@SuppressWarnings({"UnicodeInCode", "IdentifierName"})
final class Names {
    record Größe(int union, float 温度) {}

    private static final int[] NULL = {3, 1, 4, 1};

    private Names() {}

    @Stencil
    static Größe __global__(
            int[] kernel, float[] float4, int template, float größe, float grüße, @Index int threadIdx) {
        int auto = kernel[threadIdx];
        int register = auto + template;
        int global = register ^ NULL[auto & 3];
        int[] __shared__ = {auto, register, global, threadIdx};
        int unsigned = __shared__[global & 3];
        int $ = unsigned * 3;
        int _1 = $ + 5;
        int get_global_id = _1 - auto;
        int blockIdx = get_global_id + inline(register, global);
        int main = blockIdx >> 1;
        int linux = main | 64;
        float half = float4[threadIdx] * größe;
        float INFINITY = half - grüße;
        float sqrtf = (float) Math.sqrt(INFINITY);
        float M_PI = sqrtf + half;
        float жар = M_PI * 2;
        typedef:
        for (int sizeof = 0; sizeof < (linux & 3); sizeof++) {
            for (int or = 0; or < (auto & 3); or++) {
                if (or == sizeof) {
                    continue typedef;
                }
                linux += 256;
            }
        }
        return new Größe(linux, жар);
    }

    private static int inline(int local, int constant) {
        int min = Math.min(local, constant);
        return min + local;
    }
}

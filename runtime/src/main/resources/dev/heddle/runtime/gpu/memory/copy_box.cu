// Copies a box of up to four axes between any two layouts, with a thread for each cell. Offsets and strides are in bytes.
// It is CUDA or HIP, after the lines that define THREAD and BLOCK.
typedef long long i64;
typedef unsigned int u32;

extern "C" __global__ void __launch_bounds__(256) copy_box(
        const char *source, char *target, i64 source_offset, i64 target_offset,
        i64 source0, i64 target0, i64 source1, i64 target1, i64 source2, i64 target2, i64 source3, i64 target3,
        u32 extent1, u32 extent2, u32 extent3, u32 cells, int width) {
    const u32 cell = (u32)BLOCK * 256u + (u32)THREAD;
    if (cell >= cells) return;
    const u32 row = cell / extent3, plane = row / extent2;
    const u32 at3 = cell % extent3, at2 = row % extent2, at1 = plane % extent1, at0 = plane / extent1;
    const char *from = source + source_offset + at0 * source0 + at1 * source1 + at2 * source2 + at3 * source3;
    char *to = target + target_offset + at0 * target0 + at1 * target1 + at2 * target2 + at3 * target3;
    if (width == 8) *(i64 *)to = *(const i64 *)from;
    else if (width == 4) *(u32 *)to = *(const u32 *)from;
    else if (width == 2) *(short *)to = *(const short *)from;
    else *to = *from;
}

package dev.heddle.runtime.hip;

/** The fields of {@code hipKernelNodeParams}, named as in the header. */
enum HipNodeField {
    blockDim(0),
    extra(16),
    func(24),
    gridDim(32);

    static final int STRUCT_BYTES = 64;

    final int offset;

    HipNodeField(int offset) {
        this.offset = offset;
    }
}

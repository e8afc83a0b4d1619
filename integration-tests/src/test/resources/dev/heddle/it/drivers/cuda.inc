// What the hand-written kernels need, as CUDA spells it.
typedef long long i64;
#define GLOBAL
#define SHARED __shared__
#define WARP 32
#define THREAD(axis, number) ((int)threadIdx.axis)
#define BLOCK(axis, number) ((int)blockIdx.axis)
#define BARRIER() __syncthreads()
#define FENCE() __threadfence()
#define FROM_LANE(value, lane) __shfl_sync(0xffffffffu, value, lane)
#define ATOMIC_ADD(cell, value) atomicAdd(cell, value)

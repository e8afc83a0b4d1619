// What the hand-written kernels need, as HIP spells it without its headers.
typedef long long i64;
#ifndef __global__
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#endif
#define GLOBAL
#define SHARED __shared__
#define WARP 64
#define THREAD(axis, number) ((int)__builtin_amdgcn_workitem_id_##axis())
#define BLOCK(axis, number) ((int)__builtin_amdgcn_workgroup_id_##axis())
#define BARRIER() __builtin_amdgcn_s_barrier()
#define FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define FROM_LANE(value, lane) __builtin_amdgcn_ds_bpermute((lane) * 4, value)
#define ATOMIC_ADD(cell, value) __hip_atomic_fetch_add(cell, value, __ATOMIC_RELAXED, 4)

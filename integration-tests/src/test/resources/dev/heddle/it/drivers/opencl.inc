// What the hand-written kernels need, as OpenCL spells it.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
typedef long i64;
#define GLOBAL __global
#define SHARED __local
#define THREAD(axis, number) ((int)get_local_id(number))
#define BLOCK(axis, number) ((int)get_group_id(number))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

// The GPU peers: a device copy, the stencil kernel that anyone would write first, and CUB.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include <vector>

#include "stencils.h"

static void check(cudaError_t status) {
    if (status != cudaSuccess) fail(std::string(cudaGetErrorName(status)) + ": " + cudaGetErrorString(status));
}

static void finish() { check(cudaDeviceSynchronize()); }

template <class T> struct DeviceArray {
    T* cells;
    size_t count;

    explicit DeviceArray(size_t count) : count(count) { check(cudaMalloc(&cells, count * sizeof(T))); }

    template <class Value> void assign(Value value) {
        std::vector<T> host(count);
        fill(host.data(), count, value);
        check(cudaMemcpy(cells, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }

    // So that an output left over from an earlier run cannot pass for a result.
    void poison() { check(cudaMemset(cells, 0xA5, count * sizeof(T))); }

    uint64_t digest() const {
        std::vector<T> host(count);
        check(cudaMemcpy(host.data(), cells, count * sizeof(T), cudaMemcpyDeviceToHost));
        return ::digest(host.data(), count);
    }
};

// One thread a cell. The block's y runs along the second-fastest axis, which is z in a 2-D grid.
template <class Stencil, class Cell>
__global__ void step(const Cell* __restrict__ from, Cell* __restrict__ to, const Cell* __restrict__ speeds, int nz,
                     int ny, int nx) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    const int y = Stencil::rank == 3 ? row : 0, z = Stencil::rank == 3 ? int(blockIdx.z) : row;
    if (x >= nx || y >= ny || z >= nz) return;
    auto clamped = [](int i, int d, int n) { return d < 0 ? max(i + d, 0) : d > 0 ? min(i + d, n - 1) : i; };
    auto read = [&](int dz, int dy, int dx) {
        return from[(clamped(z, dz, nz) * ny + clamped(y, dy, ny)) * nx + clamped(x, dx, nx)];
    };
    const int cell = (z * ny + y) * nx + x;
    // A wave overwrites its state of one step before.
    if constexpr (Stencil::isWave) to[cell] = evaluate<Stencil>(read, to[cell], speeds[cell]);
    else to[cell] = evaluate<Stencil>(read);
}

template <class Stencil> static void serveStencil(const Job& job) {
    if (job.cells() > INT32_MAX) fail("the plain kernel has 32-bit offsets");
    DeviceArray<typename Stencil::Cell> state(job.cells()), spare(job.cells());
    DeviceArray<typename Stencil::Cell> speeds(Stencil::isWave ? job.cells() : 1);
    speeds.assign(speed);
    const dim3 block(128, 2);
    const int rows = Stencil::rank == 3 ? job.ny : job.nz;
    const dim3 grid((job.nx - 1) / block.x + 1, (rows - 1) / block.y + 1, Stencil::rank == 3 ? job.nz : 1);
    serve([&] { state.assign(Stencil::input), Stencil::isWave ? spare.assign(Stencil::input) : spare.poison(); },
          [&] {
              for (int i = 0; i < job.count; i++) {
                  step<Stencil><<<grid, block>>>(state.cells, spare.cells, speeds.cells, job.nz, job.ny, job.nx);
                  check(cudaGetLastError());
                  std::swap(state, spare);
              }
          },
          finish, [&] { return state.digest(); });
}

// Serves call(scratch, scratchBytes, input, output), which has CUB's convention: null scratch asks for its size.
template <class In, class Out, class Value, class Call>
static void serveCall(const Job& job, Value value, size_t outputs, Call call) {
    DeviceArray<In> input(job.cells());
    DeviceArray<Out> output(outputs);
    size_t bytes = 1;
    check(call(nullptr, bytes, input.cells, output.cells));
    DeviceArray<char> scratch(bytes);
    input.assign(value);
    serve([&] { output.poison(); }, [&] { check(call(scratch.cells, bytes, input.cells, output.cells)); }, finish,
          [&] { return output.digest(); });
}

static int32_t wholeNoise(size_t index) { return int32_t(noise(index)); }

int main(int argc, char** argv) {
    const Job job(argc, argv);
    const int n = int(job.cells());
    auto sum = [&](void* scratch, size_t& bytes, auto* in, auto* out) {
        return cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
    };
    // Counters of 32 bits are CUB's fastest, and hold any count that occurs here.
    auto histogram = [&](void* scratch, size_t& bytes, int32_t* in, int32_t* out) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, job.count + 1, 0, job.count, n);
    };

    if (job.workload == "copy") {
        serveCall<float, float>(job, fraction, n, [&](void*, size_t&, float* in, float* out) {
            return cudaMemcpyAsync(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
        });
    } else if (job.workload == "sum-float") {
        serveCall<float, float>(job, smallWhole, 1, sum);
    } else if (job.workload == "sum-int") {
        serveCall<int32_t, int32_t>(job, wholeNoise, 1, sum);
    } else if (job.workload == "argmax") {
        DeviceArray<float> greatest(1);
        serveCall<float, int32_t>(job, fraction, 1, [&](void* scratch, size_t& bytes, float* in, int32_t* out) {
            return cub::DeviceReduce::ArgMax(scratch, bytes, in, greatest.cells, out, n);
        });
    } else if (job.workload == "scan") {
        serveCall<int32_t, int32_t>(job, wholeNoise, n, [&](void* scratch, size_t& bytes, int32_t* in, int32_t* out) {
            return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
        });
    } else if (job.workload == "sum-rows") {
        DeviceArray<int32_t> starts(job.nz + 1);
        starts.assign([&](size_t row) { return int32_t(row * job.nx); });
        serveCall<float, float>(job, smallWhole, job.nz, [&](void* scratch, size_t& bytes, float* in, float* out) {
            return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, job.nz, starts.cells, starts.cells + 1);
        });
    } else if (job.workload == "histogram") {
        serveCall<int32_t, int32_t>(job, [&](size_t i) { return int32_t(noise(i) % job.count); }, job.count, histogram);
    } else {
        withStencil(job, [&](auto stencil) { serveStencil<decltype(stencil)>(job); });
    }
}

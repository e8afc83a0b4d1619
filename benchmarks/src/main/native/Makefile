# Builds the native peers into $(OUT): make OUT=DIRECTORY cpu|gpu. Nothing may contract or regroup float arithmetic.
OUT ?= ../../../target/peers
HALIDE_FLAGS ?= -isystem /usr/include/halide14 -lHalide14
NVCC ?= nvcc
# Machine code for the H100, whose tuning CUB then uses, and PTX for every other card.
NVCC_TARGETS ?= -gencode arch=compute_90,code=sm_90 -gencode arch=compute_75,code=compute_75
HEADERS = $(wildcard *.h)
CPU_FLAGS = -std=c++17 -Wall -Wextra -march=native -ffp-contract=off -fopenmp

.PHONY: cpu gpu
cpu: $(OUT)/bandwidth $(OUT)/openmp $(OUT)/halide
gpu: $(OUT)/jax $(OUT)/cuda

$(OUT)/bandwidth $(OUT)/openmp: $(OUT)/%: %.cpp $(HEADERS) Makefile | $(OUT)
	$(CXX) $(CPU_FLAGS) -O3 $< -o $@

$(OUT)/halide: halide.cpp $(HEADERS) Makefile | $(OUT)
	$(CXX) $(CPU_FLAGS) -O2 -fvect-cost-model=dynamic $< $(HALIDE_FLAGS) -o $@

$(OUT)/cuda: cuda.cu $(HEADERS) Makefile | $(OUT)
	$(NVCC) -std=c++17 -O2 --fmad=false --threads 2 $(NVCC_TARGETS) -Xcompiler -static-libstdc++,-static-libgcc $< -o $@

$(OUT)/jax: jax_peer.py | $(OUT)
	install $< $@

$(OUT):
	mkdir -p $@

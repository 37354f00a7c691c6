// A vector of DIM numbers, held by the 32 lanes of a warp. The lanes take turns, WIDTH at a time.

typedef long long int64;
typedef unsigned long long uint64;

// From compute capability 9.0 on, one atomic addition can take four aligned numbers.
#ifndef WIDTH
#if __CUDA_ARCH__ >= 900 && DIM % 4 == 0
#define WIDTH 4
#else
#define WIDTH 1
#endif
#endif

#define LANE ((int)threadIdx.x)
#define EVERY_LANE 0xffffffffu
#define PARTS ((DIM + 32 * WIDTH - 1) / (32 * WIDTH) * WIDTH)
#define EACH_PART _Pragma("unroll") for (int k = 0; k < PARTS; k++)
#define EACH_ACCESS \
    _Pragma("unroll") for (int k = 0; k < PARTS; k += WIDTH) if (32 * k + WIDTH * LANE < DIM)

struct Vector {
    float part[PARTS];
};

// Reads go to the cache that all warps share, where the atomic additions land.
__device__ __forceinline__ Vector load(const float* matrix, int row) {
    Vector x = {};
    const float* own = matrix + (int64)row * DIM + WIDTH * LANE;
    EACH_ACCESS {
        float* part = x.part + k;
#if WIDTH == 4
        float4 four = __ldcg((const float4*)(own + 32 * k));
        part[0] = four.x, part[1] = four.y, part[2] = four.z, part[3] = four.w;
#else
        part[0] = __ldcg(own + 32 * k);
#endif
    }
    return x;
}

// matrix[row] += scale · x
__device__ __forceinline__ void add_to_row(float* matrix, int row, float scale, const Vector& x) {
    float* own = matrix + (int64)row * DIM + WIDTH * LANE;
    EACH_ACCESS {
        const float* part = x.part + k;
#if WIDTH == 4
        float4 four = {scale * part[0], scale * part[1], scale * part[2], scale * part[3]};
        atomicAdd((float4*)(own + 32 * k), four);
#else
        atomicAdd(own + 32 * k, scale * part[0]);
#endif
    }
}

// y += scale · x
__device__ __forceinline__ void add(Vector& y, float scale, const Vector& x) {
    EACH_PART y.part[k] += scale * x.part[k];
}

// Every lane gets the result.
__device__ __forceinline__ float dot(const Vector& x, const Vector& y) {
    float sum = 0.0f;
    EACH_PART sum += x.part[k] * y.part[k];
#pragma unroll
    for (int apart = 16; apart; apart /= 2) sum += __shfl_xor_sync(EVERY_LANE, sum, apart);
    return sum;
}

// A vector of DIM numbers, held by the 32 lanes of a warp: lane l has numbers l, l + 32, …

typedef long long int64;
typedef unsigned long long uint64;

#define LANE ((int)threadIdx.x)
#define EVERY_LANE 0xffffffffu
#define PARTS ((DIM + 31) / 32)
#define EACH_PART _Pragma("unroll") for (int k = 0; k < PARTS; k++)

struct Vector {
    float part[PARTS];
};

// Reads go to the cache that all warps share, where the atomic additions land.
__device__ __forceinline__ Vector load(const float* matrix, int row) {
    Vector x;
    const float* own = matrix + (int64)row * DIM + LANE;
    EACH_PART x.part[k] = 32 * k + LANE < DIM ? __ldcg(own + 32 * k) : 0.0f;
    return x;
}

// matrix[row] += scale · x
__device__ __forceinline__ void add_to_row(float* matrix, int row, float scale, const Vector& x) {
    float* own = matrix + (int64)row * DIM + LANE;
    EACH_PART if (32 * k + LANE < DIM) atomicAdd(own + 32 * k, scale * x.part[k]);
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

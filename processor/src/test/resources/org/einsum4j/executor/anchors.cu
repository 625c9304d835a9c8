// Kernels with known answers, which tie the executor's reading of PTX to NVIDIA's. After a change:
//
//   nvcc -ptx -arch=compute_75 anchors.cu
//
// They use no inline PTX, since the point is that nvcc chooses the instructions.

struct Arguments {
  const void *a;
  const void *b;
  void *out;
  long long n;
  int table[4];
};

#define KERNEL(name) extern "C" __global__ void name(const __grid_constant__ Arguments p)

const unsigned ALL_LANES = 0xffffffffu;

// Gives thread i the i-th elements of a and b, and writes what it computes to column i of out.
template <typename In, typename Out, typename Body>
__device__ void each(const Arguments &p, Body body) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < p.n) {
    Out *out = (Out *)p.out + i;
    body(((const In *)p.a)[i], __ldg((const In *)p.b + i), [&](Out value) {
      *out = value;
      out += p.n;
    });
  }
}

__device__ int high(int a, int b) { return __mulhi(a, b); }
__device__ unsigned high(unsigned a, unsigned b) { return __umulhi(a, b); }
__device__ long long high(long long a, long long b) { return __mul64hi(a, b); }
__device__ unsigned long long high(unsigned long long a, unsigned long long b) {
  return __umul64hi(a, b);
}

template <typename S, typename U>
__device__ void integers(const Arguments &p) {
  each<U, U>(p, [](U a, U b, auto put) {
    U count = b % (8 * sizeof(U));
    U divisor = b | 2;
    put(a + b);
    put(a - b);
    put(-a);
    put(a * b);
    put(a * a + b);
    put(high((S)a, (S)b));
    put(high(a, b));
    put((S)(a | 1) / (S)divisor);
    put((S)(a | 1) % (S)(b | 4));
    put(a / divisor);
    put(a % (b | 4));
    put(min((S)a, (S)b));
    put(max((S)a, (S)b));
    put(min(a, b));
    put(max(a, b));
    put(a & b);
    put(a ^ b);
    put(~a);
    put(a << count);
    put(a >> count);
    put((S)a >> count);
    put((S)a < (S)b);
    put(!((S)b >= (S)a));
    put(a > b);
    put(a == b);
    put(a <= b && (S)a > 0 ? a : b);
  });
}

KERNEL(ints) { integers<int, unsigned>(p); }
KERNEL(longs) { integers<long long, unsigned long long>(p); }

template <typename T>
__device__ void reals(const Arguments &p) {
  each<T, T>(p, [](T a, T b, auto put) {
    put(a + b);
    put(a - b);
    put(a * b);
    put(a / b);
    put(fma(a, b, a));
    put(-a);
    put(fabs(a));
    put(fmin(a, b));
    put(fmax(a, b));
    put(rint(a));
    put(a < b);
    put(a == b);
    put(a != b);
    put(!(a > b));
    put(isnan(a) ? b : a);
  });
}

KERNEL(floats) { reals<float>(p); }
KERNEL(doubles) { reals<double>(p); }

KERNEL(logarithms) {
  each<float, float>(p, [](float a, float b, auto put) {
    put(__expf(a));
    put(__logf(b));
  });
}

// Takes an integer and a double's bits.
KERNEL(casts) {
  each<long long, long long>(p, [](long long a, long long bits, auto put) {
    double b = __longlong_as_double(bits);
    put((long long)(int)a * (int)bits);
    put((unsigned long long)(unsigned)a * (unsigned)bits);
    put((signed char)a);
    put((short)a);
    put(__float_as_int((float)(int)a));
    put(__float_as_int((float)a));
    put(__double_as_longlong((double)(int)a));
    put(__double_as_longlong((double)a));
    put(isnan((float)b));
    put(isnan(b) ? 0 : __double_as_longlong((double)(float)b));
    put(__double2int_rz(b));
    put(__double2ll_rz(b));
    put(__float2int_rz((float)b));
    put(__float2ll_rz((float)b));
    put(__double_as_longlong(__hiloint2double(__double2loint(b), __double2hiint(b))));
  });
}

// Reads the first bytes of a as each narrow type.
KERNEL(widen) {
  int i = threadIdx.x;
  int *out = (int *)p.out + 4 * i;
  *(int4 *)out = {((const signed char *)p.a)[i], ((const unsigned char *)p.b)[i],
                  ((const short *)p.a)[i], ((const unsigned short *)p.b)[i]};
}

KERNEL(narrow) {
  int value = ((const int *)p.a)[threadIdx.x];
  ((char *)p.out)[threadIdx.x] = value;
  ((short *)((char *)p.out + blockDim.x))[threadIdx.x] = value;
}

KERNEL(shuffles) {
  each<int, int>(p, [&](int a, int b, auto put) {
    put(__shfl_down_sync(ALL_LANES, a, 3));
    put(__shfl_up_sync(ALL_LANES, a, 3));
    put(__shfl_xor_sync(ALL_LANES, a, 5));
    put(__shfl_sync(ALL_LANES, a, b & 31));
    put(__shfl_down_sync(ALL_LANES, a, 3, 8));
    put(__shfl_up_sync(ALL_LANES, a, 3, 8));
    put(__shfl_sync(ALL_LANES, a, 2, 8));
    put(p.table[b & 3]);
  });
}

// Each lane loops its own number of times, and they must meet again for the shuffle.
KERNEL(collatz) {
  each<int, int>(p, [](int a, int, auto put) {
    int steps = 0;
    for (; a != 1; steps++) {
      a = a % 2 ? 3 * a + 1 : a / 2;
    }
    put(__shfl_xor_sync(ALL_LANES, steps, 1));
  });
}

// One sum for each block, of doubles that the grid strides over.
KERNEL(blockSums) {
  __shared__ double partial[32];
  double sum = 0;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < p.n; i += gridDim.x * blockDim.x) {
    sum += ((const double *)p.a)[i];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(ALL_LANES, sum, distance);
  }
  if (threadIdx.x % 32 == 0) {
    partial[threadIdx.x / 32] = sum;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
#pragma unroll 1
    for (int warp = 1; warp < blockDim.x / 32; warp++) {
      sum += partial[warp];
    }
    ((double *)p.out)[blockIdx.x] = sum;
  }
}

// The product of two n by n matrices, where 32 divides n. A block of 256 threads makes a 32 by 32
// tile, each thread four neighbours of it.
KERNEL(product) {
  __shared__ float4 left[32][8], right[32][8];
  int quads = p.n / 4, tiles = p.n / 32;
  int y = threadIdx.x / 8, x = threadIdx.x % 8;
  int row = blockIdx.x / tiles * 32 + y, quad = blockIdx.x % tiles * 8 + x;
  float4 sum = {};
#pragma unroll 1
  for (int tile = 0; tile < tiles; tile++) {
    left[y][x] = ((const float4 *)p.a)[row * quads + tile * 8 + x];
    right[y][x] = ((const float4 *)p.b)[(tile * 32 + y) * quads + quad];
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < 32; k++) {
      float a = ((const float *)left[y])[k];
      float4 b = right[k][x];
      sum = {sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w};
    }
    __syncthreads();
  }
  ((float4 *)p.out)[row * quads + quad] = sum;
}

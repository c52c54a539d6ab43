#include "learner/descent/kernel.h"

#if defined(__AVX512F__)
#define TILE_LANES 16
#elif defined(__AVX2__)
#define TILE_LANES 8
#else
#define TILE_LANES 4
#endif

/* The sums of a tile take three quarters of the 32 or 16 vector registers. */
#if defined(__AVX512F__) || defined(__aarch64__)
#define TILE_ROWS 8
#else
#define TILE_ROWS 4
#endif

#include "learner/descent/sparse.h"
#include "learner/network/tiles.h"

/* The build defines the name. */
void KERNEL(struct matrix a, struct matrix b, struct matrix_result result)
{
    if (sparse_suits(a, b)) {
        sparse_multiply(a, b, result);
    } else {
        tiles_multiply(a, b, result);
    }
}

/* The matrix product again, for a left side that is largely zeros, as a rectifier's outputs and
 * their gradients are. It passes over the zeros and adds the rest in the order of tiles.h, so the
 * two give the same bits. The file that includes this defines what tiles.h needs. */
#pragma once

#include <stdint.h>

#include "learner/network/tiles.h"

/* One row is summed at a time, so it takes this many vectors to keep the multipliers busy. */
#define SPARSE_VECTORS 8
#define SPARSE_WIDTH ((size_t)SPARSE_VECTORS * TILE_LANES)
#define SPARSE_ROWS ((size_t)16)
#define SPARSE_DEPTH ((size_t)64) /* the bits of a word */
#define SPARSE_HALF_DEPTH (SPARSE_DEPTH / 2)

#define SPARSE_SAMPLES 64
#define SPARSE_LEAST_ZEROS 18 /* among the samples; with fewer, whole tiles are quicker */

/* A bit for each value that is not zero. Words as wide as the floats are what vectorises. */
TILE_INLINE uint64_t sparse_marks(const float *values)
{
    uint32_t marks = 0;
    for (uint32_t index = 0; index < SPARSE_HALF_DEPTH; index++) {
        marks |= (uint32_t)(values[index] != 0) << index;
    }
    return marks;
}

TILE_INLINE void sparse_row(const float *values, uint64_t marks, struct matrix b,
                            struct matrix_result result, size_t vectors)
{
    tile_lanes *out = (tile_lanes *)result.values;
    tile_lanes sums[SPARSE_VECTORS];
#pragma GCC unroll 8
    for (size_t vector = 0; vector < vectors; vector++) {
        sums[vector] = result.accumulate ? out[vector] : (tile_lanes){0};
    }
    for (; marks; marks &= marks - 1) {
        const size_t inner = (size_t)__builtin_ctzll(marks);
        const tile_lanes *factors = (const tile_lanes *)(b.values + inner * b.row_step);
#pragma GCC unroll 8
        for (size_t vector = 0; vector < vectors; vector++) {
            sums[vector] += values[inner] * factors[vector];
        }
    }
#pragma GCC unroll 8
    for (size_t vector = 0; vector < vectors; vector++) {
        out[vector] = sums[vector];
    }
}

/* `a` has at most SPARSE_ROWS rows, and the rows of `b` are contiguous. */
TILE_INLINE void sparse_band(struct matrix a, struct matrix b, struct matrix_result result)
{
    alignas(64) float room[SPARSE_ROWS * SPARSE_DEPTH];
    if (a.column_step != 1) {
        a = tile_pack(a, room);
    }
    /* With these known early, the end of each row's loop is too, and costs no stall. */
    uint64_t marks[SPARSE_ROWS] = {0};
    for (size_t row = 0; row < a.rows; row++) {
        for (size_t inner = 0; inner < a.columns; inner += SPARSE_HALF_DEPTH) {
            marks[row] |= sparse_marks(a.values + row * a.row_step + inner) << inner;
        }
    }
    for (size_t row = 0; row < a.rows; row++, result.values += result.row_step) {
        if (b.columns == SPARSE_WIDTH) {
            sparse_row(a.values + row * a.row_step, marks[row], b, result, SPARSE_VECTORS);
        } else {
            sparse_row(a.values + row * a.row_step, marks[row], b, result, SPARSE_VECTORS / 2);
        }
    }
}

/* Whether the sizes are those that sparse_multiply takes, and a sample of `a` says that it pays. */
TILE_INLINE bool sparse_suits(struct matrix a, struct matrix b)
{
    if (a.rows == 0 || a.columns % SPARSE_HALF_DEPTH != 0 || b.columns % (SPARSE_WIDTH / 2) != 0) {
        return false;
    }
    int zeros = 0;
    for (size_t sample = 0; sample < SPARSE_SAMPLES; sample++) {
        zeros += a.values[sample * a.rows / SPARSE_SAMPLES * a.row_step +
                          sample * a.columns / SPARSE_SAMPLES * a.column_step] == 0;
    }
    return zeros >= SPARSE_LEAST_ZEROS;
}

TILE_INLINE void sparse_multiply(struct matrix a, struct matrix b, struct matrix_result result)
{
    alignas(64) float room[SPARSE_DEPTH * SPARSE_WIDTH];
    for (size_t inner = 0; inner < b.rows; inner += SPARSE_DEPTH) {
        for (size_t left = 0; left < b.columns; left += SPARSE_WIDTH) {
            struct matrix panel = tile_block(b, inner, left, SPARSE_DEPTH, SPARSE_WIDTH);
            if (panel.column_step != 1) {
                panel = tile_pack(panel, room);
            }
            for (size_t top = 0; top < a.rows; top += SPARSE_ROWS) {
                sparse_band(tile_block(a, top, inner, SPARSE_ROWS, SPARSE_DEPTH), panel,
                            (struct matrix_result){result.values + top * result.row_step + left,
                                                   result.row_step,
                                                   result.accumulate || inner > 0});
            }
        }
    }
}

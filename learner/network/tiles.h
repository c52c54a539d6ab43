/* The matrix product, written once for vectors of any width. The file that includes this defines
 * TILE_LANES, the floats in a vector, and TILE_ROWS, so that a tile's sums fit its registers.
 *
 * A network's matrices lie in the cache already, so nothing is copied unless it has to be. The
 * order of each sum is fixed by the sizes and by TILE_LANES. */
#pragma once

#include <assert.h>
#include <stdalign.h>
#include <string.h>

#include "learner/network/matrix.h"

#define TILE_VECTORS 3
#define TILE_WIDTH ((size_t)TILE_VECTORS * TILE_LANES)
#define TILE_DEPTH ((size_t)128) /* of the inner side at a time, which stays in the first cache */

/* Inlining makes the sizes of a tile constant, and only then do its sums stay in registers. */
#define TILE_INLINE __attribute__((always_inline)) static inline
#define TILE_FLOATS(count) \
    __attribute__((vector_size((count) * sizeof(float)), aligned(sizeof(float)), may_alias))

typedef float tile_lanes TILE_FLOATS(TILE_LANES);
typedef float tile_quad TILE_FLOATS(4);

TILE_INLINE size_t tile_lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The part of `m` from a corner, of at most the given size. */
TILE_INLINE struct matrix tile_block(struct matrix m, size_t top, size_t left, size_t rows,
                                     size_t columns)
{
    return (struct matrix){m.values + top * m.row_step + left * m.column_step,
                           tile_lesser(m.rows - top, rows), tile_lesser(m.columns - left, columns),
                           m.row_step, m.column_step};
}

/* `height` rows of the result from `top`, and `vectors` wide. */
TILE_INLINE void tile_multiply(struct matrix a, struct matrix b, struct matrix_result result,
                               size_t top, size_t height, size_t vectors)
{
    tile_lanes sums[TILE_ROWS][TILE_VECTORS];
#pragma GCC unroll 8
    for (size_t row = 0; row < height; row++) {
        const tile_lanes *out = (tile_lanes *)(result.values + (top + row) * result.row_step);
#pragma GCC unroll 8
        for (size_t vector = 0; vector < vectors; vector++) {
            sums[row][vector] = result.accumulate ? out[vector] : (tile_lanes){0};
        }
    }
    for (size_t inner = 0; inner < a.columns; inner++) {
        const tile_lanes *factors = (const tile_lanes *)(b.values + inner * b.row_step);
        const float *column = a.values + top * a.row_step + inner * a.column_step;
#pragma GCC unroll 8
        for (size_t row = 0; row < height; row++) {
#pragma GCC unroll 8
            for (size_t vector = 0; vector < vectors; vector++) {
                sums[row][vector] += column[row * a.row_step] * factors[vector];
            }
        }
    }
#pragma GCC unroll 8
    for (size_t row = 0; row < height; row++) {
        tile_lanes *out = (tile_lanes *)(result.values + (top + row) * result.row_step);
#pragma GCC unroll 8
        for (size_t vector = 0; vector < vectors; vector++) {
            out[vector] = sums[row][vector];
        }
    }
}

TILE_INLINE void tile_stack(struct matrix a, struct matrix b, struct matrix_result result,
                            size_t vectors)
{
    size_t top = 0;
    for (; top + TILE_ROWS <= a.rows; top += TILE_ROWS) {
        tile_multiply(a, b, result, top, TILE_ROWS, vectors);
    }
    for (; top < a.rows; top++) {
        tile_multiply(a, b, result, top, 1, vectors);
    }
}

/* For a `b` that is padded to one vector, where the result has no room for the padding. */
TILE_INLINE void tile_stack_narrow(struct matrix a, struct matrix b, struct matrix_result result)
{
    for (size_t top = 0; top < a.rows; top += TILE_DEPTH) {
        alignas(64) float padded[TILE_DEPTH][TILE_LANES];
        const struct matrix band = tile_block(a, top, 0, TILE_DEPTH, a.columns);
        tile_stack(band, b, (struct matrix_result){padded[0], TILE_LANES, false}, 1);
        for (size_t column = 0; column < b.columns; column++) {
            float *out = result.values + top * result.row_step + column;
            for (size_t row = 0; row < band.rows; row++, out += result.row_step) {
                *out = result.accumulate ? *out + padded[row][column] : padded[row][column];
            }
        }
    }
}

/* Transposes a square of four floats a side. */
TILE_INLINE void tile_turn(const float *from, size_t from_step, float *to, size_t to_step)
{
    tile_quad quads[4];
#pragma GCC unroll 8
    for (size_t line = 0; line < 4; line++) {
        quads[line] = *(const tile_quad *)(from + line * from_step);
    }
#pragma GCC unroll 8
    for (int round = 0; round < 2; round++) {
        const tile_quad second = __builtin_shufflevector(quads[0], quads[2], 2, 6, 3, 7);
        quads[0] = __builtin_shufflevector(quads[0], quads[2], 0, 4, 1, 5);
        quads[2] = __builtin_shufflevector(quads[1], quads[3], 0, 4, 1, 5);
        quads[3] = __builtin_shufflevector(quads[1], quads[3], 2, 6, 3, 7);
        quads[1] = second;
    }
#pragma GCC unroll 8
    for (size_t line = 0; line < 4; line++) {
        *(tile_quad *)(to + line * to_step) = quads[line];
    }
}

/* Copies `b` into `room` with its rows contiguous, and padded with zeros to a vector at least. */
TILE_INLINE struct matrix tile_pack(struct matrix b, float *room)
{
    const size_t step = b.columns < TILE_LANES ? TILE_LANES : b.columns;
    if (step > b.columns) {
        memset(room, 0, b.rows * step * sizeof *room);
    }
    const size_t turned = b.row_step == 1 && b.columns % 4 == 0 ? b.rows / 4 * 4 : 0;
    for (size_t column = 0; column < b.columns; column += 4) {
        for (size_t row = 0; row < turned; row += 4) {
            tile_turn(b.values + column * b.column_step + row, b.column_step,
                      room + row * step + column, step);
        }
    }
    for (size_t column = 0; turned < b.rows && column < b.columns; column++) {
        for (size_t row = turned; row < b.rows; row++) {
            room[row * step + column] = b.values[row * b.row_step + column * b.column_step];
        }
    }
    return (struct matrix){room, b.rows, b.columns, step, 1};
}

/* `b` is no larger than TILE_DEPTH by TILE_WIDTH, and is whole vectors wide or less than one. */
TILE_INLINE void tile_panel(struct matrix a, struct matrix b, struct matrix_result result)
{
    alignas(64) float room[TILE_DEPTH * TILE_WIDTH];
    if (b.column_step != 1 || b.columns < TILE_LANES) {
        b = tile_pack(b, room);
    }
    switch (b.columns / TILE_LANES) {
    case 0:
        tile_stack_narrow(a, b, result);
        break;
    case 1:
        tile_stack(a, b, result, 1);
        break;
    case 2:
        tile_stack(a, b, result, 2);
        break;
    default:
        tile_stack(a, b, result, TILE_VECTORS);
        break;
    }
}

TILE_INLINE void tiles_multiply(struct matrix a, struct matrix b, struct matrix_result result)
{
    assert(a.columns == b.rows && b.rows > 0);
    /* A single column would be nearly all padding, and is the same as its transpose in memory. */
    if (b.columns == 1 && result.row_step == 1) {
        const struct matrix row = matrix_transposed(b);
        b = matrix_transposed(a);
        a = row;
    }
    for (size_t inner = 0; inner < b.rows; inner += TILE_DEPTH) {
        const struct matrix band = tile_block(a, 0, inner, a.rows, TILE_DEPTH);
        for (size_t left = 0, width; left < b.columns; left += width) {
            width = tile_lesser(b.columns - left, TILE_WIDTH);
            width -= width > TILE_LANES ? width % TILE_LANES : 0;
            tile_panel(band, tile_block(b, inner, left, TILE_DEPTH, width),
                       (struct matrix_result){result.values + left, result.row_step,
                                              result.accumulate || inner > 0});
        }
    }
}

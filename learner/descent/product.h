/* Matrix products for training. They fuse multiplication and addition where the processor can, so
 * their last bits are not those of matrix_multiply, which is for the boat. */
#pragma once

#include "learner/network/matrix.h"

enum product_kind {
    PRODUCT_AVX512,
    PRODUCT_AVX2,
    PRODUCT_BASELINE, /* for what every processor of the architecture has */
    PRODUCT_KIND_COUNT,
};

/* NULL if this processor cannot run it. */
matrix_product *product_of_kind(enum product_kind kind);

matrix_product *product_fastest(void);

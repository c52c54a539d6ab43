/* kernel.c is compiled once for each of these that the architecture has. product.h chooses. */
#pragma once

#include "learner/network/matrix.h"

matrix_product kernel_avx512;
matrix_product kernel_avx2;
matrix_product kernel_baseline;

#include "learner/descent/product.h"

#include "learner/descent/kernel.h"

matrix_product *product_of_kind(enum product_kind kind)
{
#ifdef __x86_64__
    if (kind == PRODUCT_AVX512 && __builtin_cpu_supports("avx512f")) {
        return kernel_avx512;
    }
    if (kind == PRODUCT_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return kernel_avx2;
    }
#endif
    return kind == PRODUCT_BASELINE ? kernel_baseline : NULL;
}

matrix_product *product_fastest(void)
{
    enum product_kind kind = 0;
    while (!product_of_kind(kind)) {
        kind++;
    }
    return product_of_kind(kind);
}

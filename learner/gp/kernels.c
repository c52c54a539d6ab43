#include "learner/gp/kernels.h"

#include <blis.h>

#include "common/text.h"

void kernels_choose(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        /* Even with AVX-512 these are the ones to have: the wider set has no triangular solver. */
        char number[16];
        text_format(number, sizeof number, "%d", BLIS_ARCH_HASWELL);
        setenv("BLIS_ARCH_TYPE", number, false);
    }
#endif
}

#include "learner/gp/kernels.h"

#include <blis.h>

#include "common/text.h"

void kernels_choose(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool wide = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
        char number[16];
        text_format(number, sizeof number, "%d", wide ? BLIS_ARCH_SKX : BLIS_ARCH_HASWELL);
        setenv("BLIS_ARCH_TYPE", number, false);
    }
#endif
}

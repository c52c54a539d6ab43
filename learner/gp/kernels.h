/* Which of BLIS's kernels LAPACK runs on. */
#pragma once

/* Points BLIS at its AVX2 kernels, if the processor has them. BLIS 0.9 goes by model number, and on
 * a processor newer than itself falls back to plain C at a quarter of the speed. Call this before
 * the first use of BLIS: it sets BLIS_ARCH_TYPE, unless the user has. */
void kernels_choose(void);

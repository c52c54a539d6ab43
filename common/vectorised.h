/* For the few loops that take most of the time of learning. */
#pragma once

/* Compiles a function for each vector width. The loader picks the widest that the processor has.
 * Clang 14 cannot link to such a function from another file. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

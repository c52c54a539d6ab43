# Debian's shared LAPACK is whichever one the machine's alternatives name: perhaps the slow reference
# one, or one that starts threads as it loads. It also loads Fortran's runtime, which slows every
# printf. So the few routines that we need are linked statically, from the serial OpenBLAS.
find_library(LAPACKE_ARCHIVE liblapacke.a REQUIRED)
find_library(OPENBLAS_ARCHIVE libopenblas.a PATH_SUFFIXES openblas-serial REQUIRED)

cox_library(gp
    SOURCES average.c cholesky.c covariance.c fit.c gp.c
    USES ${LAPACKE_ARCHIVE} ${OPENBLAS_ARCHIVE} common
    PACKAGES nlopt)
cox_vectorise(gp)
target_compile_options(gp PRIVATE -fopenmp-simd)

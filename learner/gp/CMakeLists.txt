# Debian's shared LAPACK runs on whichever BLAS the machine's alternatives name: the slow reference
# one, or OpenBLAS, which starts threads as it loads. The few routines that we need are linked
# statically instead, and so call BLIS on every machine.
find_library(LAPACKE_ARCHIVE liblapacke.a REQUIRED)
find_library(LAPACK_ARCHIVE liblapack.a PATH_SUFFIXES lapack REQUIRED)

cox_library(gp
    SOURCES average.c cholesky.c covariance.c fit.c gp.c
    USES ${LAPACKE_ARCHIVE} ${LAPACK_ARCHIVE} blis common -l:libgfortran.so.5
    PACKAGES nlopt)
cox_vectorise(gp)
target_compile_options(gp PRIVATE -fopenmp-simd)

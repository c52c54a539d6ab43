cox_library(identify
    SOURCES figure.c identify.c least_squares.c logged.c misfit.c noise.c predictor.c search.c
        stretch.c unknowns.c
    USES gp picture trial_log vessel)
target_compile_options(identify PRIVATE -fopenmp-simd)

cox_library(descent SOURCES backward.c product.c through_time.c weights.c USES network)
cox_vectorise(descent)

# kernel.c as the function `name`, for the instruction sets that the other arguments turn on.
function(descent_kernel name)
    add_library(${name} OBJECT kernel.c)
    target_compile_options(${name} PRIVATE -DKERNEL=${name} -ffp-contract=fast ${ARGN})
    target_link_libraries(descent PRIVATE ${name})
endfunction()

descent_kernel(kernel_baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Sanitizers make these many times slower, and check the same source in the baseline.
    set(unchecked -O2 -fno-sanitize=all)
    descent_kernel(kernel_avx2 -mavx2 -mfma ${unchecked})
    descent_kernel(kernel_avx512 -mavx512f -mfma ${unchecked})
endif()

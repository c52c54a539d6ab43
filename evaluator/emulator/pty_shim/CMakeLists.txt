# Built without the sanitizers, so that it can be preloaded into any program. One that has them
# needs ASAN_OPTIONS=verify_asan_link_order=0 to accept a library ahead of their own.
set_directory_properties(PROPERTIES LINK_OPTIONS "")
add_library(pty_shim SHARED pty_shim.c)
target_compile_options(pty_shim PRIVATE -fno-sanitize=all)
set_target_properties(pty_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS pty_shim DESTINATION lib/coxswain)
# Where it is when installed, so that `cox boat` looks in one place.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/coxswain)
file(CREATE_LINK ../libpty_shim.so ${PROJECT_BINARY_DIR}/lib/coxswain/libpty_shim.so SYMBOLIC)

# For tests to link: a program's own definitions come before the sanitizers'.
add_library(pty_shim_linked INTERFACE)
target_sources(pty_shim_linked INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/pty_shim.c)

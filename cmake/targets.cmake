# How a folder declares its library, programs and tests.
#   USES      our own libraries; these lists are the link graph of docs/architecture.md
#   PACKAGES  system libraries, by their pkg-config names

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

function(cox_link target scope)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;USES;PACKAGES")
    target_sources(${target} PRIVATE ${arg_SOURCES})
    foreach(package IN LISTS arg_PACKAGES)
        if(NOT TARGET PkgConfig::${package})
            pkg_check_modules(${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
        endif()
        target_link_libraries(${target} ${scope} PkgConfig::${package})
    endforeach()
    target_link_libraries(${target} ${scope} ${arg_USES})
endfunction()

function(cox_library name)
    add_library(${name} STATIC)
    cox_link(${name} PUBLIC ${ARGN})
endfunction()

function(cox_program name)
    add_executable(${name})
    cox_link(${name} PRIVATE ${ARGN})
    install(TARGETS ${name})
endfunction()

# A program that is not installed, built into the named folder of the build tree.
function(cox_tool name folder)
    add_executable(${name})
    cox_link(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

# cox_test(NAME USES ...) builds test_NAME.c, a cmocka program.
function(cox_test name)
    cox_tool(test_${name} tests/bin SOURCES test_${name}.c ${ARGN})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${COX_TEST_TIMEOUT_S})
endfunction()

# cox_system_test(NAME) runs test_NAME.py, which drives the built programs as a user would.
# Debian's own Python is named because it is the one that sees Debian's modules.
function(cox_system_test name)
    add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q
        ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    math(EXPR timeout_s "2 * ${COX_TEST_TIMEOUT_S}")
    set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout_s} LABELS system
        ENVIRONMENT "COX_BUILD=${PROJECT_BINARY_DIR};COX_TIMEOUT_S=${COX_TEST_TIMEOUT_S}" ${ARGN})
endfunction()

# For a library of tight numeric loops. -O2 leaves a loop of unknown length scalar, and keeps the
# branch of a comparison that might trap. Neither option changes a result.
function(cox_vectorise name)
    target_compile_options(${name} PRIVATE $<$<NOT:$<BOOL:${COX_SANITIZE}>>:-O3> -fno-trapping-math)
endfunction()

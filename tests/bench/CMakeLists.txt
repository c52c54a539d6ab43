cox_library(bench_sailing SOURCES sailing.c USES sim policy)

# Each folder here is one benchmark of scripts/bench. Those with a program to build have a list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

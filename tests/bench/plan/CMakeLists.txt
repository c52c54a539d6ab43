enable_language(CXX)
cox_tool(bench_plan bench
    SOURCES main.c peers.cpp shortest.c ${PROJECT_SOURCE_DIR}/tests/planner/chart/scenery.c
    USES formats route ompl
    PACKAGES geos)
target_compile_features(bench_plan PRIVATE cxx_std_17)
target_include_directories(bench_plan SYSTEM PRIVATE /usr/include/ompl-1.5 /usr/include/eigen3)
cox_tool(bench_waters bench SOURCES waters.c USES chart)

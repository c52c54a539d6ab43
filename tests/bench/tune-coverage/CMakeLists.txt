cox_tool(bench_coverage bench
    SOURCES coverage_bench.c ${PROJECT_SOURCE_DIR}/tests/learner/search/terrain.c
    USES search)

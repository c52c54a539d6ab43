cox_tool(step_bench bench SOURCES step_bench.c USES bench_sailing)

cox_tool(sim_bench bench SOURCES sim_bench.c USES bench_sailing)

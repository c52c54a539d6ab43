cox_tool(bench_train bench SOURCES train.c USES agent)

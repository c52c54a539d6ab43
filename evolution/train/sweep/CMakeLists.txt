cox_library(sweep SOURCES sweep.c sweep_results.c sweep_run.c USES campaign)

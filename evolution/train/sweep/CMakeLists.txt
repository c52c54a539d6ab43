cox_library(sweep SOURCES sweep_results.c sweep_run.c USES campaign)

cox_library(log_export SOURCES export.c USES formats trial_log)

cox_library(replay SOURCES comparison.c logged_routes.c replay.c USES pilot policy trial_log)

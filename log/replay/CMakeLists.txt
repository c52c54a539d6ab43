cox_library(replay SOURCES replay.c USES pilot policy trial_log)

cox_library(tune SOURCES plot.c trials.c USES formats picture search)

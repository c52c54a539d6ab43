cox_library(tune SOURCES answer.c plot.c trials.c USES formats picture search)

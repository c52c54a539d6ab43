cox_library(print SOURCES output.c progress.c USES common)

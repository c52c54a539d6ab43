cox_library(scenario SOURCES dnv.c read.c scenario.c schema.c write.c USES common)

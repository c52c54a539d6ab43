cox_library(scenario SOURCES dnv.c read.c recorded.c scenario.c schema.c write.c USES recording)

cox_library(judge SOURCES conduct.c judge.c plot.c summary.c trace.c USES world chart picture)
cox_library(sim SOURCES simulation.c USES family judge pilot route)

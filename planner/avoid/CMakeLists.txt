cox_library(avoid SOURCES apf.c avoider.c encounter.c forecast.c rollout.c threats.c USES chart vessel common)

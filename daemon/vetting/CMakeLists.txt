cox_library(vetting SOURCES vetting.c USES loop route)

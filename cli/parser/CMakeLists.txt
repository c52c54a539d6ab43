cox_library(cli SOURCES cli.c menu.c USES config formats)

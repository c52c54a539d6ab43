cox_library(cli SOURCES cli.c menu.c output.c progress.c USES config)

cox_library(cli SOURCES cli.c menu.c output.c progress.c set_file.c USES config)

cox_library(reference SOURCES bash.c man.c markdown.c USES cli)

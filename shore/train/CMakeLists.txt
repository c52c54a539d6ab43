cox_library(train SOURCES curves.c roster.c USES config picture policy)

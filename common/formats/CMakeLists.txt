cox_library(formats SOURCES params_file.c table.c track_file.c USES common)

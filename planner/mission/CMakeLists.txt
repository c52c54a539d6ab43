add_subdirectory(formats)

cox_library(mission SOURCES check.c site.c survey.c USES mission_formats print route)

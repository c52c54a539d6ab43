cox_library(config SOURCES cautions.c config.c USES common drive_config instruments_config)

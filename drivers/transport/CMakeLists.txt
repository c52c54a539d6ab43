cox_library(endpoint SOURCES device_health.c endpoint.c USES common)
cox_library(port SOURCES port.c USES endpoint PACKAGES libserialport)

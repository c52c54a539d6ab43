cox_library(client SOURCES boat.c client.c USES config control print)

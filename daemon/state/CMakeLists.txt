cox_library(state SOURCES saved.c store.c USES control pilot workers PACKAGES libsodium)

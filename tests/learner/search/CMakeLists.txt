cox_test(search SOURCES terrain.c USES search)

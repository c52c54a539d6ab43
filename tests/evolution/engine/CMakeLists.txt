cox_test(engine SOURCES toy_boat.c USES evolution)

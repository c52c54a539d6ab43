cox_test(engine SOURCES toy_boat.c USES evolution)
cox_test(genome USES evolution)

cox_test(vessel SOURCES ../../pilot/draw.c USES sim)

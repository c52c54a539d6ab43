cox_library(transcript SOURCES transcript.c USES nmea resolver)

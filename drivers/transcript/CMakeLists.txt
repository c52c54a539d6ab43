cox_library(transcript SOURCES json_writer.c transcript.c USES nmea resolver)

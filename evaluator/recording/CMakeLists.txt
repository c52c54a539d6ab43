cox_library(recording
    SOURCES from_csv.c from_log.c from_nmea.c recording.c sightings.c time_stamp.c
    USES formats nmea trial_log)

cox_library(pilot_track SOURCES contact.c echo.c moored.c outline.c pairing.c particulars.c rest.c smoothing.c
    track.c tracker.c transmission.c USES avoid)

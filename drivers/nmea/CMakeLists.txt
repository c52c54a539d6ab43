cox_library(nmea
    SOURCES accuracy.c ais.c ais_message.c environment.c formats.c framer.c heading.c nmea.c
        position.c radar.c sentence.c ttd.c
    USES common)

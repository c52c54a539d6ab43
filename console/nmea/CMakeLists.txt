cox_library(console_nmea
    SOURCES outlet.c status_sentences.c
    USES console_access console_feed emulator)

cox_library(instruments_config SOURCES config.c USES endpoint)
cox_library(resolver SOURCES own_ais.c resolver.c selector.c USES instruments_config)
cox_library(instruments
    SOURCES instruments.c listener.c source_gpsd.c source_imu.c source_nmea.c
    USES imu nmea port resolver Threads::Threads
    PACKAGES libgps)

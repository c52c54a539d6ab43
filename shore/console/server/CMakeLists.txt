cox_library(console_feed SOURCES feed.c picture.c USES aboard monitor)

cox_library(console_server
    SOURCES api.c assets.c command.c exchange.c http.c live.c missions.c parameters.c present.c
        serve.c shapes.c surface.c trials.c
    USES console_access console_feed console_nmea logged_track mission_planning review
    PACKAGES libmicrohttpd zlib)

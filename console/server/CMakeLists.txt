cox_library(console_feed SOURCES feed.c picture.c USES client)

cox_library(console_server
    SOURCES api.c assets.c command.c exchange.c http.c live.c missions.c parameters.c present.c
        sender.c serve.c shapes.c surface.c trials.c
    USES console_nmea evolution_simulated log_export mission replay review
    PACKAGES libmicrohttpd zlib)

cox_library(mission_formats
    SOURCES coordinate.c csv.c draft.c geojson.c gpx.c kml.c mavlink.c plan.c read.c simplify.c
        wpl.c write.c xml.c yaml.c
    USES chart formats
    PACKAGES expat minizip)

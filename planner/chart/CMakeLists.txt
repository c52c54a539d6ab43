add_subdirectory(import)

cox_library(chart
    SOURCES boundary.c channel.c channel_sides.c chart.c edge.c fence.c geojson.c grid.c importer.c load.c
        meaning.c obstacle.c parts.c region.c serialise.c soundings.c waters.c
    USES common)

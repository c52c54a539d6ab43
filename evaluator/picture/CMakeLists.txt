cox_library(picture SOURCES graph.c map.c route_map.c svg.c USES chart)

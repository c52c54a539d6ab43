cox_library(family SOURCES family.c harbour.c polyline.c reaches.c site.c visitors.c way.c USES world)

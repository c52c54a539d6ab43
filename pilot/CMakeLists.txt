add_subdirectory(control)
add_subdirectory(estimate)
add_subdirectory(guard)
add_subdirectory(modes)
add_subdirectory(track)

cox_library(pilot SOURCES pilot.c USES pilot_modes pilot_track)

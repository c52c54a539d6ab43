add_subdirectory(boat)
add_subdirectory(parser)
add_subdirectory(reference)

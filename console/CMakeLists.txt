add_subdirectory(access)
add_subdirectory(nmea)
add_subdirectory(remote)
add_subdirectory(review)
add_subdirectory(server)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/web ${PROJECT_BINARY_DIR}/share/coxswain-console
    SYMBOLIC)
install(DIRECTORY web/ DESTINATION share/coxswain-console PATTERN *.d.ts EXCLUDE)

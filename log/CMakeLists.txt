add_subdirectory(export)
add_subdirectory(replay)

# Scripts are kept as SQL, and compiled in as lists of bytes.
foreach(script schema merge)
    file(READ ${script}.sql bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${script}.inc CONTENT "${bytes}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sql)
endforeach()

cox_library(trial_log
    SOURCES adoption.c batch.c codec.c copy.c database.c log.c merge.c reader.c recorder.c sets.c
        writer.c
    USES common
    PACKAGES libsodium sqlite3)
target_include_directories(trial_log PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

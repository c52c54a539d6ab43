# The units are filled in while installing, because `cmake --install --prefix` may move the programs.
file(GLOB units CONFIGURE_DEPENDS *.in)
foreach(template IN LISTS units)
    cmake_path(GET template STEM LAST_ONLY unit)
    install(CODE "
        set(COX_BIN \"${CMAKE_INSTALL_BINDIR}\")
        cmake_path(ABSOLUTE_PATH COX_BIN BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
        file(READ \"${CMAKE_CURRENT_SOURCE_DIR}/confinement.conf\" COX_CONFINEMENT)
        configure_file(\"${template}\" \"${CMAKE_CURRENT_BINARY_DIR}/${unit}\" @ONLY)")
    if(unit MATCHES "service$")
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION lib/systemd/system)
    endif()
endforeach()
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpsdctl.conf
    DESTINATION lib/systemd/system/gpsdctl@.service.d RENAME coxswain.conf)
install(FILES coxswain.conf DESTINATION lib/sysusers.d)

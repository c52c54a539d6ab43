add_subdirectory(pty_shim)

cox_library(emulator
    SOURCES controller_modbus.c controller_roboteq.c description.c outboard.c receiver.c rig.c
        sentences.c terminal.c
    USES world
    PACKAGES libmodbus)
cox_library(emulation SOURCES emulation.c pace.c USES campaign emulator lockstep)

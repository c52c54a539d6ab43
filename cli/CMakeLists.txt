add_subdirectory(boat)
add_subdirectory(commands)
add_subdirectory(parser)
add_subdirectory(reference)

cox_program(cox SOURCES main.c USES commands)

# TLS and HTTP take longer to load than most commands take to run, so `cox` hands over to this.
cox_program(cox-console SOURCES console_main.c USES commands console_remote console_server)

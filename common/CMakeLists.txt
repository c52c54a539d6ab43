add_subdirectory(formats)
add_subdirectory(print)

cox_library(common
    SOURCES clock.c command.c document.c error.c event.c field.c file.c geodesy.c monitor.c
        parallel.c params.c params_renames.c quote.c random.c text.c text_file.c typical.c
    USES m Threads::Threads
    PACKAGES jansson yaml-0.1)

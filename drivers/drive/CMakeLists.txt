cox_library(drive_config SOURCES config.c presets.c USES endpoint)
cox_library(drive_codecs SOURCES roboteq_codec.c vesc_codec.c)
cox_library(drive
    SOURCES device.c drive.c gauges.c link.c marks.c modbus.c protocol.c roboteq.c vesc.c
    USES drive_codecs drive_config port
    PACKAGES libmodbus)

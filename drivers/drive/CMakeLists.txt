cox_library(drive_config SOURCES arrangement.c config.c presets.c registers.c USES endpoint)
cox_library(drive_codecs SOURCES roboteq_codec.c vesc_codec.c)
cox_library(drive
    SOURCES device.c drive.c gauges.c gearbox.c link.c marks.c modbus.c protocol.c pump.c
        roboteq.c vesc.c
    USES drive_codecs drive_config port
    PACKAGES libmodbus)

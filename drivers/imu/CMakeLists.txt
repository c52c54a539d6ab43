cox_library(imu SOURCES attitude.c calibration.c iio.c USES common print)

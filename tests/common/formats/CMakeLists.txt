cox_test(table USES formats)
cox_test(track_file USES formats)

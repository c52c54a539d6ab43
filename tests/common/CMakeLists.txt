add_subdirectory(formats)

cox_test(document USES common)
cox_test(geodesy USES common PACKAGES proj)
cox_test(params_renames USES common)
cox_test(typical USES config)

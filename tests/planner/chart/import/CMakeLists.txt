cox_system_test(charts)
cox_system_test(cells)

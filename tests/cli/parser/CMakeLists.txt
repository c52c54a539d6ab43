cox_system_test(cli)

cox_test(rehearsal_site USES evolution_online)

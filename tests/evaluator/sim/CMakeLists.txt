cox_test(judge USES judge)
cox_test(ruling USES judge)

cox_library(console_tokens SOURCES keys.c tokens.c USES common PACKAGES libsodium)
cox_library(console_access
    SOURCES address.c certificate.c rates.c sequence.c
    USES console_tokens endpoint
    PACKAGES gnutls)

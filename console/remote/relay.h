/* Takes the place of coxd's control socket ashore, so that every command that talks to the boat
 * works there unchanged: each request on standard input becomes a call of the console's API. */
#pragma once

/* Returns when the command has closed its end. */
void relay_serve(const char *url);
